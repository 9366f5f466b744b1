# Kinds of event. A line's kind is decided by its CM-STATUS code, else by the first kind here with a pattern
# that matches its message (ignoring case), else by the texts and then the ids in docsis_events.yaml.
# Aliases are written as in entities.yaml. A following "timeouts", "events", "errors" or "failures" is implied.
# The explanations are model-written.
kinds:
  reboot:
    label: reboot
    plural: reboots
    fault: true
    explanation: >-
      The modem restarted. It may have been told to (by its user, the operator or a firmware upgrade), or have given
      up after T4s or lost sync. The line usually names the reason. Many at once on one node point to power or the
      plant.
    patterns:
      - 'cable modem reboot'
      - 'resetting the cable modem'
      - '^(?:system failure )?reboot\b'
      - '\b(?:CM|modem) (?:rebooted|restarted|reboot (?:due to|because|from))\b'
    aliases:
      - reboot|rebooted|rebooting|reset|resetting|restart|restarted|restarting|bounce|bounced|bouncing
      - power cycle|cycled|cycling
  recovery:
    label: recovery
    plural: recoveries
    explanation: >-
      The modem reports that an earlier trouble has ended: a channel locks again, ranging succeeds, or mains power is
      back. It marks the end of a fault.
    cm_status: [4, 5, 8, 10, 22, 23, 24]
    patterns:
      - 'Not(?:Up|Down)streamPartialService'
      - '\bpartial[-_ ]?(?:service|mode)[_ ]?(?:is |was |has )?(?:cleared|ended|recovered|resolved|restored)\b'
      - '\b(?:T[34] time[- ]?out|(?:MDD|sync|lock)(?: loss| time[- ]?out)?) (?:cleared|recovered|regained|restored)\b'
      - '(?<!not )\b(?:recovered from|exit(?:ed|ing)|left|leaving|no longer in) (?:[DU]S |\w+stream )?partial\b'
      - '(?<!not )\brecovered from (?:T[34]|MDD|sync|lock)\b'
      - '\b(?:MDD|lock|sync) recovery\b(?! fail)'
      - '(?:mdd|lock|ranging|PLC|NCP|profile)[-_ ]?recovery\b(?! fail)|\bFEC recovery on\b'
      - 'successful[-_ ]?ranging[-_ ]?after'
      - '(?:returned|back)[-_ ]?(?:to|on)[-_ ]?(?:A/?C|mains)[-_ ]?power|(?:A/?C|mains)[-_ ]?power[-_ ]?restored'
      - '\bresumed response to ranging\b|\brestored non-primary upstream\b'
    aliases:
      - recovery|recovered|recover|recovering
  t3_timeout:
    label: T3 timeout
    plural: T3 timeouts
    fault: true
    explanation: >-
      The modem sent a ranging request and the CMTS did not answer in time, usually because it never heard it. That is
      an upstream problem: noise, or a modem at the limit of its transmit power. A few are normal. Many on one modem
      point to its drop or home wiring, and many across a node to ingress.
    cm_status: [7]
    patterns:
      - '(?<!^no )(?:\b|_|kCmEv)T3[-_ ]?(?:time[-_ ]?out|(?:timer )?expired)(?!s?(?: count)? ?[:=] ?0(?![\w:.]))'
      - '(?:\b|_|kCmEv)T3[-_ ]?re-?tries[-_ ]?(?:exceeded|exhausted)'
    aliases:
      - t3 ranging?
      - t three
  t4_timeout:
    label: T4 timeout
    plural: T4 timeouts
    fault: true
    explanation: >-
      For about 30 seconds the modem was given no chance to range, so it took that upstream channel as lost. With no
      channel left it restarts and the customer is offline. It often follows a run of T3s, a downstream loss or a CMTS
      restart.
    cm_status: [6]
    patterns:
      - '(?<!^no )(?:\b|_|kCmEv)T4[-_ ]?(?:time[-_ ]?out|(?:timer )?expired)(?!s?(?: count)? ?[:=] ?0(?![\w:.]))'
    aliases:
      - t4 ranging?
      - t four
  t2_timeout:
    label: T2 timeout
    plural: T2 timeouts
    fault: true
    explanation: >-
      While starting up, the modem saw no broadcast opportunity to range on an upstream channel. Check that the
      channel is up at the CMTS, and that the modem hears the downstream cleanly.
    patterns: ['\bT2 time[- ]?out']
    aliases: [t2]
  sync_loss:
    label: sync loss
    plural: sync losses
    fault: true
    explanation: >-
      The modem lost, or could not acquire, the timing of its primary downstream, and has no service until it does. On
      one modem, suspect the drop or a disconnected cable. On many at once, suspect a cut, an amplifier or the node.
    patterns:
      - 'SYNC Timing Synchroni[sz]ation failure'
      - '\bloss of sync\b'
      - '(?:^|\b(?:CM|modem|DS|downstream) )(?:lost sync|sync los[st])\b'
      # A FRITZ!Box, in each of its languages.
      - '\b(?:[ck][aâ]b(?:el|le)|cavo).{0,60}\((?:no|keine|geen|pas de|nessuna|sin|brak) s[yi]nch?roni[sz]'
    aliases:
      - downstream|ds? sync timing? loss|lost|drop|dropout?
      - lost|lose|loses|losing|dropped|drop|dropping their|its? downstream|ds? sync
      - loss of downstream|ds? sync
      - fell|fall|falling|went|go|dropped|drop? out of sync
      - syncloss
      - sink loss
  mdd_timeout:
    label: MDD timeout
    plural: MDD timeouts
    fault: true
    explanation: >-
      The MAC Domain Descriptor, which the CMTS repeats on each downstream channel, stopped arriving on one. That
      channel is impaired or off, and the modem may carry on with the others.
    cm_status: [1]
    patterns:
      - '(?:\b|_|Chl|Channel)MDD[-_ ]?(?:message |- )?time[-_ ]?out'
      - '\b(?:lost MDD|MDD los[st])\b'
    aliases:
      - lost|lose|losing|missed|missing? mdd message? loss|lost?
      - loss of mdd
  partial_service:
    label: partial service event
    plural: partial service events
    fault: true
    explanation: >-
      The modem is online but can't use some of its bonded channels, so the customer has less capacity. If the same
      channel fails for many modems, look for interference or roll-off at that frequency.
    patterns:
      - 'partial[-_ ]?service'
      - '\bpartial mode\b'
      - 'CM reported partial'
      - '\bremoved non-primary upstream\b|\branging opportunities exceeded on non-primary\b'
      - '\b(?:upstream|downstream|[UD]S)(?: channel)?(?: \S{1,12})? (?:is |marked |marked as )?impaired\b'
    aliases:
      - dropped|drop|dropping|fell|fall|falling|slipped? into|to|in? partial service|mode|bonding? mode|drop?
  lock_loss:
    label: lock failure
    plural: lock failures
    fault: true
    explanation: >-
      The modem can no longer demodulate a downstream channel, or correct its errors. The signal is too weak or too
      noisy there: look for a bad connector, water, or ingress such as LTE.
    cm_status: [2]
    patterns:
      - 'DsPhyLockFail'
      - '\b(?:QAM|FEC|QAM[-_ ]?FEC)[-_: ]{0,3}lock[-_ ]?(?:fail|los[st])'
      - '\b(?:lost|loss of) (?:QAM|FEC)\S{0,4} lock(?! on (?:the )?PLC)'
      - '\bQAM failure\b'
    aliases:
      - downstream|ds? qam|fec|phy? fec? lock loss|lost|drop|fail|failure|failed|error|fault|problem|issue
      - downstream|ds? qam|fec|phy fec? lock
      - lost|lose|loses|losing|dropped|drop|dropping their|its? downstream|ds? qam|fec|phy? fec? lock
      - loss of qam|fec? fec? lock
      - failed|fail|failing|unable to lock
      - qam or|and fec lock
      - lockfail
  firmware_failure:
    label: firmware upgrade failure
    plural: firmware upgrade failures
    fault: true
    explanation: >-
      A new software image could not be downloaded or verified, and the modem kept its old one. Check the file's name,
      its server and its signing certificate.
    patterns: ['SW upgrade failed', 'disruption during SW download']
    aliases:
      - firmware|software|sw upgrade|download|update? failure|failed|error
      - failed firmware|software|sw upgrade|download|update
  dhcp_failure:
    label: DHCP failure
    plural: DHCP failures
    fault: true
    explanation: >-
      The modem could not get or keep its management address, and can't register without one. Across many modems,
      check the DHCP server, its pools and the relay. On one, check that it is provisioned and that its upstream
      works.
    patterns:
      - '\bDHCP(?:v[46])? (?:RENEW |REBIND )?FAILED'
      - '\bDHCP (?:RENEW|REBIND) sent ?- ?No response'
    aliases:
      - failed|fail|failing? dhcp discover?
      - dhcp? no dhcp? offer received?
      - not|unable|failed|fail|failing|never to? get|got|getting|obtain|pull|acquire|grab a|an|their? dhcp|ip? address|ip|lease|offer
  tftp_failure:
    label: TFTP failure
    plural: TFTP failures
    fault: true
    explanation: >-
      The modem has an address but could not download a valid configuration file, so it can't register. Check that the
      file named by DHCP exists, and that its server can be reached.
    patterns:
      - '\bTFTP (?:config(?:uration)? )?(?:file )?(?:download )?fail(?:ed|ure)'
      - '\bTFTP (?:file )?complete ?[-,] but'
      - '-(?:NO|BAD)CFGFILE\b|\bcannot read modem config(?:uration)? file\b'
    aliases:
      - failed|fail|failing? tftp config? file? download?
      - failed|fail|failing? their|the|a? config|configuration|bootfile file? download
      - config|configuration|bootfile file? failure|failed|error
      - not|unable|failed|fail|failing to? download|get|pull|fetch|grab a|the|their|its? config|configuration|bootfile file?
  registration_failure:
    label: registration failure
    plural: registration failures
    fault: true
    explanation: >-
      The CMTS refused the modem's registration, or the exchange was never completed. The usual cause is a
      configuration file that fails its integrity check or asks for a service that the CMTS doesn't have.
    patterns:
      - '\b(?:registration|REG)[- ](?:(?:RSP|REQ|ACK|request|response) )?(?:reject|fail|abort|denied)'
      - '\bregistration (?:RSP|request) (?:not received|unexpected|with bad|invalid)'
      - '\bREG[- ]REQ (?:has )?(?:an )?(?:invalid|missing|bad)\b'
      - '^service (?:un|not )available ?[-.] (?:reason: )?(?:other|unrecognized|temporar|permanent)'
      - '\b(?:invalid|unrecognized|bad) (?!BP )[\w/ -]{0,50}configuration setting|\bconfiguration setting:? (?:invalid|out of range)'
      - '\b(?:bad|invalid) (?:CM|CMTS) MIC\b|\b(?:CM|CMTS) MIC (?:is )?(?:invalid|fail|mismatch)'
      - '\bT6 (?:time[- ]?out|timer expire)'
      # Cisco's. Its "authorization" is that of the configuration file's shared secret.
      - '\bdeleted unregistered cable modem\b|\bauthorization failed for cable modem\b|-BAD_REGISTRATION\b'
    aliases:
      - registration|reg failure|failed|fail|reject|rejected|rejection|error|problem|issue|fault
      - failed|fail|failing|rejected their|at|on|in|during? registration|reg
      - not|unable|failed|fail|failing to? register
      - failure|error|reject|rejection|problem of|in|with|at registration
      - reject|rejection|rejected
  battery:
    label: switch to battery
    plural: switches to battery
    fault: true
    explanation: >-
      The modem lost mains power and is running on its battery. Several in one area mean a power cut, and modems with
      no battery there will have gone silent.
    cm_status: [9]
    patterns: ['(?:CM|modem|operating|running|switched)[-_ ]?(?:is )?(?:on|to)[-_ ]?battery']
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
    explanation: >-
      The CMTS moved the modem to another OFDM or OFDMA modulation profile, to suit its signal. That is routine,
      though constant changes suggest a marginal signal.
    patterns: ['\b[DU]S profile (?:assignment change|config update)']
    aliases:
      - ofdm|ofdma? ofdma? profile assignment? change|changed|switch|flap|flip|swap
      - ofdm or|and ofdma profile change
      - changed|change|changing|switched|switch|switching their|its? ofdm|ofdma? profile
  dhcp_warning:
    label: DHCP field warning
    plural: DHCP field warnings
    explanation: >-
      A DHCP reply had a missing or invalid field that the modem can do without. Service is not affected; correct the
      server's options to silence it.
    patterns: ['\bDHCP (?:RENEW |REBIND )?WARNING']
    aliases: [dhcp field warning]
  dhcp_renew:
    label: DHCP renewal
    plural: DHCP renewals
    explanation: >-
      The modem renewed its lease, and some of the lease's parameters had changed. That is routine.
    patterns: ['\bDHCP Renew - lease']
    aliases:
      - dhcp? lease? renewal|renew
      - renewed|renew|renewing their|its|a|the? dhcp? lease?
  ofdm_failure:
    label: OFDM channel failure
    plural: OFDM channel failures
    fault: true
    explanation: >-
      The modem can't decode a profile or the control channel of an OFDM downstream, or can't use an OFDMA upstream
      profile. It falls back to a slower profile or drops the channel. Look for interference inside that channel.
    cm_status: [16, 18, 20, 21, 25]
    patterns:
      - '(?:OFDMA?|NCP)[-_ ]?profile[-_ ]?fail|\bPLC[-_ ]?(?:lock )?(?:fail|los[st])|\bFEC lock on (?:the )?PLC\b'
      - '\bDPD[-_ ]?mismatch'
    aliases:
      - ofdm|ofdma|plc|ncp channel|profile? failure|error|fault
      - profile failure
  ranging_failure:
    label: ranging failure
    plural: ranging failures
    fault: true
    explanation: >-
      The modem and the CMTS could not settle its upstream timing, frequency or power, or the CMTS stopped hearing
      from it. The modem may be switched off; otherwise check its return path.
    patterns:
      - 'Ranging Received Abort'
      - 'No Ranging Requests received from POLLED CM'
      - 'Retries exhausted for polled CM'
      - 'Unable to Successfully Range CM'
      - 'Failed to receive Periodic RNG-REQ'
      - '\branging (?:has )?(?:failed|failure|aborted|(?:opportunities|retries) (?:exceeded|exhausted))'
      - '\bbad timing offset\b|\bstation maintenance (?:fail|exhausted|abort)'
    aliases:
      - ranging failure|abort
  power_violation:
    label: transmit power violation
    plural: transmit power violations
    fault: true
    explanation: >-
      The CMTS asked for a transmit power that the modem can't give, or that is too far from its other channels'. The
      return path has too much loss or tilt: check splitters, the drop and the amplifiers.
    patterns: ['Dynamic Range Window violation', 'Commanded Power']
    aliases:
      - drw violation?
      - dynamic range window violation?
      - transmit power violation
  ucd_failure:
    label: UCD failure
    plural: UCD failures
    fault: true
    explanation: >-
      The modem got no usable Upstream Channel Descriptor, so it doesn't know how to transmit. Check the upstream's
      configuration at the CMTS, and the modem's downstream signal.
    patterns: ['\bno UCD.?s? received\b|\bT1 time[- ]?out']
    aliases: [ucd]
  bpi_failure:
    label: BPI failure
    plural: BPI failures
    fault: true
    explanation: >-
      Baseline Privacy could not authenticate the modem or agree its encryption keys, so its traffic may be blocked.
      Check its certificate, its time of day and the privacy settings in its configuration file.
    patterns:
      - '\b(?:auth|key|TEK)[-_ ](?:reject|invalid)(?![-_ ]+EAE)(?:\b|_)'
      - '\bBPI\+? (?:\w+ )?(?:unauthorized|fail|reject|error)|\breject\((?:pk|pt)\)'
      - '\b(?:CM|modem|manufacturer|CA) certificate (?:is |has )?(?:error|invalid|expired|revoked|format error)'
    aliases:
      - bpi
      - auth|authorization|authentication reject|failure|error
  tod_failure:
    label: ToD failure
    plural: ToD failures
    fault: true
    explanation: >-
      The modem got no valid answer from the time server. It usually comes online anyway, but its log has no true
      times and certificate checks may fail.
    patterns: ['\bToD (?:request )?(?:failed|failure|time[- ]?out)']
    aliases:
      - tod
      - time of day failure|error
  channel_change_failure:
    label: channel change failure
    plural: channel change failures
    fault: true
    explanation: >-
      The CMTS told the modem to move to other channels, often to balance load, and the move was refused or not
      completed. Check whether the modem can use the target channels.
    patterns:
      - '\b(?:DBC|DCC|UCC)(?:[-_ ](?:REQ|RSP|ACK))?[-_ ](?:reject|abort|denied|fail|not received|time[- ]?out)'
      - '\bbad (?:CM |CMTS )?D[BC]C\b'
    aliases:
      - dbc|dcc failure|error|reject
  service_flow_failure:
    label: service flow failure
    plural: service flow failures
    fault: true
    explanation: >-
      A request to add, change or delete a service flow, such as one for a phone call, was refused or timed out. Check
      the CMTS's capacity and the service classes.
    patterns: ['\bservice (?:add|change|delete) (?:response |ACK )?(?:rejected|aborted)']
    aliases:
      - dynamic service failure|reject|error
  config_error:
    label: TLV-11 error
    plural: TLV-11 errors
    fault: true
    explanation: >-
      An SNMP setting (TLV 11) in the configuration file is unknown to the modem, repeated or invalid. Unknown ones
      are skipped; the others can make it reject the file.
    aliases: [tlv 11]
  rpd_fault:
    label: RPD link or clock fault
    plural: RPD link or clock faults
    fault: true
    explanation: >-
      A Remote PHY device lost its connection to a core, a tunnel, or its clock. Every modem on it may be affected.
      Check the fibre, the switches on the way and PTP.
    patterns:
      - '\bRPD\b(?: \S{1,40}){0,2} (?:is|went|has gone|changed to) (?:offline|down)\b|-RPD_OFFLINE\b'
      - '\bGCP (?:\w+ )?(?:keep-?alive time[- ]?out|connection (?:lost|down|failed))'
    aliases:
      - gcp|pseudowire|l2tp failure|error|fault|down
  firmware_upgrade:
    label: firmware download
    plural: firmware downloads
    explanation: >-
      The modem began or finished downloading a new software image. A reboot normally follows.
    aliases:
      - firmware|software|sw upgrade|download|update
  online:
    label: completed registration
    plural: completed registrations
    explanation: >-
      The modem finished registering and has service. Frequent ones mean that it keeps dropping off.
    patterns:
      - 'REGISTRATION COMPLETE'
      - 'modem is operational'
      - '\b(?:Kabel-?Internet ist verf(?:ü|ue)gbar|cable internet is available|kabelinternet is beschikbaar)'
    aliases:
      - completed|successful registration
      - came|come back? online
  status_report:
    label: other CM-STATUS report
    plural: other CM-STATUS reports
    explanation: >-
      A CM-STATUS report that is neither a fault nor a recovery, such as a change of primary downstream.
    cm_status: [3, 11, 17, 26, 27]
  routine:
    label: routine DOCSIS event
    plural: routine DOCSIS events
    explanation: >-
      Something that a modem logs in normal working. It needs no action.
    patterns:
      - 'Honoring MDD|MIMO Event|GUI Login Status|WiFi Interface|Upstream Modulation Change'
      - '\bs[yi]nch?roni[sz]\w+ \w+ \(training\)'
  other:
    label: unclassified event
    plural: unclassified events
    explanation: >-
      A line that matches nothing in the catalogue. A site file can give it a kind.
    aliases: [unclassified]
