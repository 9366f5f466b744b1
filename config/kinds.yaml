# Kinds of event. A line's kind is decided by its CM-STATUS code, else by the first kind here with a pattern
# that matches its message (ignoring case), else by the texts and then the ids in docsis_events.yaml.
# Aliases are written as in entities.yaml. A following "timeouts", "events", "errors" or "failures" is implied.
kinds:
  reboot:
    label: reboot
    plural: reboots
    fault: true
    patterns: ['cable modem reboot', 'resetting the cable modem', '^(?:system failure )?reboot\b']
    aliases:
      - reboot|rebooted|rebooting|reset|resetting|restart|restarted|restarting|bounce|bounced|bouncing
      - power cycle|cycled|cycling
  recovery:
    label: recovery
    plural: recoveries
    cm_status: [4, 5, 8, 10, 22, 23, 24]
    patterns: ['Not(?:Up|Down)streamPartialService']
    aliases:
      - recovery|recovered|recover|recovering
  t3_timeout:
    label: T3 timeout
    plural: T3 timeouts
    fault: true
    cm_status: [7]
    patterns: ['\bT3 time[- ]?out']
    aliases:
      - t3 ranging?
      - t three
  t4_timeout:
    label: T4 timeout
    plural: T4 timeouts
    fault: true
    cm_status: [6]
    patterns: ['\bT4 time[- ]?out']
    aliases:
      - t4 ranging?
      - t four
  t2_timeout:
    label: T2 timeout
    plural: T2 timeouts
    fault: true
    patterns: ['\bT2 time[- ]?out']
    aliases: [t2]
  sync_loss:
    label: sync loss
    plural: sync losses
    fault: true
    patterns: ['SYNC Timing Synchroni[sz]ation failure', '\bloss of sync\b']
    aliases:
      - downstream|ds? sync timing? loss|lost|drop|dropout?
      - lost|lose|losing|dropped|drop|dropping their|its? downstream|ds? sync
      - loss of downstream|ds? sync
      - fell|fall|falling|went|go|dropped|drop? out of sync
      - syncloss
      - sink loss
  mdd_timeout:
    label: MDD timeout
    plural: MDD timeouts
    fault: true
    cm_status: [1]
    patterns: ['\bMDD (?:message )?time[- ]?out']
    aliases:
      - lost|lose|losing|missed|missing? mdd message? loss|lost?
      - loss of mdd
  partial_service:
    label: partial service event
    plural: partial service events
    fault: true
    patterns: ['partial ?service', 'CM reported partial']
    aliases:
      - dropped|drop|dropping|fell|fall|falling|slipped? into|to|in? partial service|mode|bonding? mode|drop?
  lock_loss:
    label: lock failure
    plural: lock failures
    fault: true
    cm_status: [2]
    patterns: ['DsPhyLockFail', '\b(?:QAM|FEC) lock fail']
    aliases:
      - downstream|ds? qam|fec|phy? fec? lock loss|lost|drop|fail|failure|failed|error|fault|problem|issue
      - downstream|ds? qam|fec|phy fec? lock
      - lost|lose|losing|dropped|drop|dropping their|its? downstream|ds? qam|fec|phy? fec? lock
      - loss of qam|fec? fec? lock
      - failed|fail|failing|unable to lock
      - qam or|and fec lock
      - kcmevdsphylockfail|lockfail
  firmware_failure:
    label: firmware upgrade failure
    plural: firmware upgrade failures
    fault: true
    patterns: ['SW upgrade failed', 'disruption during SW download']
    aliases:
      - firmware|software|sw upgrade|download|update? failure|failed|error
      - failed firmware|software|sw upgrade|download|update
  dhcp_failure:
    label: DHCP failure
    plural: DHCP failures
    fault: true
    patterns: ['\bDHCP (?:RENEW |REBIND )?FAILED', '\bDHCP (?:RENEW|REBIND) sent - No response']
    aliases:
      - failed|fail|failing? dhcp discover?
      - dhcp? no dhcp? offer received?
      - not|unable|failed|fail|failing|never to? get|got|getting|obtain|pull|acquire|grab a|an|their? dhcp|ip? address|ip|lease|offer
  tftp_failure:
    label: TFTP failure
    plural: TFTP failures
    fault: true
    patterns: ['\bTFTP failed', '\bTFTP file complete ?- but']
    aliases:
      - failed|fail|failing? tftp config? file? download?
      - failed|fail|failing? their|the|a? config|configuration|bootfile file? download
      - config|configuration|bootfile file? failure|failed|error
      - not|unable|failed|fail|failing to? download|get|pull|fetch|grab a|the|their|its? config|configuration|bootfile file?
  registration_failure:
    label: registration failure
    plural: registration failures
    fault: true
    patterns: ['\bregistration (?:RSP |request )?(?:reject|fail)', '\bREG[- ]REQ reject']
    aliases:
      - registration|reg failure|failed|fail|reject|rejected|rejection|error|problem|issue|fault
      - failed|fail|failing|rejected their|at|on|during? registration|reg
      - not|unable|failed|fail|failing to? register
      - failure|error|reject|rejection|problem of|in|with|at registration
      - reject|rejection|rejected
  battery:
    label: switch to battery
    plural: switches to battery
    fault: true
    cm_status: [9]
    aliases:
      - switch|switched|flipped|fell|dropped|failed? over|back? on|to|onto? battery backup|power?
      - lost|lose|losing mains|ac|commercial|utility? power
      - lost|lose|losing mains|ac
      - mains|ac? power loss|failure|lost
      - mains|ac loss|failure
      - loss of mains|ac|power power?
  profile_change:
    label: profile change
    plural: profile changes
    patterns: ['\b[DU]S profile (?:assignment change|config update)']
    aliases:
      - ofdm|ofdma? ofdma? profile assignment? change|changed|switch|flap|flip|swap
      - ofdm or|and ofdma profile change
      - changed|change|changing|switched|switch|switching their|its? ofdm|ofdma? profile
  dhcp_warning:
    label: DHCP field warning
    plural: DHCP field warnings
    patterns: ['\bDHCP (?:RENEW |REBIND )?WARNING']
    aliases: [dhcp field warning]
  dhcp_renew:
    label: DHCP renewal
    plural: DHCP renewals
    patterns: ['\bDHCP Renew - lease']
    aliases:
      - dhcp? lease? renewal|renew
      - renewed|renew|renewing their|its|a|the? dhcp? lease?
  ofdm_failure:
    label: OFDM channel failure
    plural: OFDM channel failures
    fault: true
    cm_status: [16, 18, 20, 21, 25]
    aliases:
      - ofdm|ofdma|plc|ncp channel|profile? failure|error|fault
      - profile failure
  ranging_failure:
    label: ranging failure
    plural: ranging failures
    fault: true
    patterns:
      - 'Ranging Received Abort'
      - 'No Ranging Requests received from POLLED CM'
      - 'Retries exhausted for polled CM'
      - 'Unable to Successfully Range CM'
      - 'Failed to receive Periodic RNG-REQ'
    aliases:
      - ranging failure|abort
  power_violation:
    label: transmit power violation
    plural: transmit power violations
    fault: true
    patterns: ['Dynamic Range Window violation', 'Commanded Power']
    aliases:
      - drw violation?
      - dynamic range window violation?
      - transmit power violation
  ucd_failure:
    label: UCD failure
    plural: UCD failures
    fault: true
    aliases: [ucd]
  bpi_failure:
    label: BPI failure
    plural: BPI failures
    fault: true
    aliases:
      - bpi
      - auth|authorization|authentication reject|failure|error
  tod_failure:
    label: ToD failure
    plural: ToD failures
    fault: true
    aliases:
      - tod
      - time of day failure|error
  channel_change_failure:
    label: channel change failure
    plural: channel change failures
    fault: true
    aliases:
      - dbc|dcc failure|error|reject
  service_flow_failure:
    label: service flow failure
    plural: service flow failures
    fault: true
    aliases:
      - dynamic service failure|reject|error
  config_error:
    label: TLV-11 error
    plural: TLV-11 errors
    fault: true
    aliases: [tlv 11]
  rpd_fault:
    label: RPD link or clock fault
    plural: RPD link or clock faults
    fault: true
    aliases:
      - gcp|pseudowire|l2tp failure|error|fault|down
  firmware_upgrade:
    label: firmware download
    plural: firmware downloads
    aliases:
      - firmware|software|sw upgrade|download|update
  online:
    label: completed registration
    plural: completed registrations
    patterns: ['REGISTRATION COMPLETE', 'modem is operational']
    aliases:
      - completed|successful registration
      - came|come back? online
  status_report:
    label: other CM-STATUS report
    plural: other CM-STATUS reports
    cm_status: [3, 11, 17, 26, 27]
  routine:
    label: routine DOCSIS event
    plural: routine DOCSIS events
    patterns: ['Honoring MDD', 'MIMO Event', 'GUI Login Status', 'WiFi Interface', 'Upstream Modulation Change']
  other:
    label: unclassified event
    plural: unclassified events
    aliases: [unclassified]
