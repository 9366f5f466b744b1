# DOCSIS events by id, with their default severity and the start of their text.
# Ids and texts: CableLabs CM-OSSIv3.1 Annex C, OpenRPD (6607xxxx) and modems' own logs. The kinds are model-labelled.
events:
  66010100: {kind: bpi_failure, severity: error, text: "Missing BP Configuration Setting TLV Type:"}
  66010200: {kind: bpi_failure, severity: alert, text: "Invalid BP Configuration Setting Value:"}
  66030102: {kind: bpi_failure, severity: warning, text: "Auth Reject - No Information"}
  66030103: {kind: bpi_failure, severity: warning, text: "Auth Reject - Unauthorized CM"}
  66030104: {kind: bpi_failure, severity: warning, text: "Auth Reject - Unauthorized SAID"}
  66030108: {kind: bpi_failure, severity: error, text: "Auth Reject - Permanent Authorization Failure"}
  66030109: {kind: bpi_failure, severity: warning, text: "Auth Reject - Time of Day not acquired"}
  66030110: {kind: routine, severity: info, text: "Auth Reject - EAE disabled"}
  66030111: {kind: bpi_failure, severity: alert, text: "CM Certificate Error"}
  66030202: {kind: bpi_failure, severity: warning, text: "Auth Invalid - No Information"}
  66030203: {kind: bpi_failure, severity: warning, text: "Auth Invalid - Unauthorized CM"}
  66030205: {kind: bpi_failure, severity: warning, text: "Auth Invalid - Unsolicited"}
  66030206: {kind: bpi_failure, severity: warning, text: "Auth Invalid - Invalid Key Sequence Number"}
  66030207: {kind: bpi_failure, severity: warning, text: "Auth Invalid - Message (Key Request) Authentication Failure"}
  66030300: {kind: bpi_failure, severity: warning, text: "Unsupported Crypto Suite"}
  66050102: {kind: bpi_failure, severity: warning, text: "Key Reject - No Information"}
  66050103: {kind: bpi_failure, severity: warning, text: "Key Reject - Unauthorized SAID"}
  66050203: {kind: bpi_failure, severity: warning, text: "TEK Invalid - No Information"}
  66050206: {kind: bpi_failure, severity: warning, text: "TEK Invalid - Invalid Key Sequence Number"}
  66060200: {kind: bpi_failure, severity: warning, text: "Unsupported Crypto Suite"}
  66060300: {kind: bpi_failure, severity: error, text: "Map Request Retry Timeout"}
  66060509: {kind: bpi_failure, severity: warning, text: "Map Reject - Not Authorized for Requested Downstream Traffic Flow"}
  66070200: {kind: rpd_fault, severity: error, text: "Connection lost - Auxiliary CCAP Core"}
  66070201: {kind: rpd_fault, severity: critical, text: "Connection lost - Principal CCAP Core"}
  66070202: {kind: rpd_fault, severity: error, text: "Principal Core Not Found"}
  66070204: {kind: rpd_fault, severity: error, text: "GCP Connection Failure"}
  66070205: {kind: rpd_fault, severity: error, text: "Loss of Clock Sync"}
  66070206: {kind: recovery, severity: notice, text: "Clock Sync Reestablished"}
  66070207: {kind: rpd_fault, severity: warning, text: "Loss of Clock Slave"}
  66070208: {kind: recovery, severity: notice, text: "Clock Slave Reestablished"}
  66070209: {kind: rpd_fault, severity: error, text: "L2TPv3 Connection Error"}
  66070210: {kind: rpd_fault, severity: warning, text: "Failover to Standby Core"}
  66070211: {kind: recovery, severity: warning, text: "Failback to Active Core"}
  66070212: {kind: reboot, severity: notice, text: "Reboot"}
  66070213: {kind: rpd_fault, severity: error, text: "Ethernet Link Down"}
  66070214: {kind: recovery, severity: notice, text: "Ethernet Link Up"}
  66070215: {kind: rpd_fault, severity: error, text: "Pseudowire Connection Down"}
  66070216: {kind: recovery, severity: notice, text: "Pseudowire Connection Up"}
  66070217: {kind: reboot, severity: error, text: "System Failure Reboot"}
  66070309: {kind: dhcp_failure, severity: critical, text: "DHCP Failed - CCAP Core list missing"}
  66070310: {kind: dhcp_failure, severity: critical, text: "DHCP FAILED - Discover sent, no offer received"}
  66070322: {kind: tod_failure, severity: error, text: "ToD request sent - No Response received"}
  67020100: {kind: channel_change_failure, severity: error, text: "DCC rejected already there"}
  67020200: {kind: routine, severity: info, text: "DCC depart old"}
  67020300: {kind: routine, severity: info, text: "DCC arrive new"}
  67020400: {kind: channel_change_failure, severity: critical, text: "DCC aborted unable to acquire new downstream channel"}
  67020500: {kind: channel_change_failure, severity: critical, text: "DCC aborted no UCD for new upstream channel"}
  67020600: {kind: channel_change_failure, severity: critical, text: "DCC aborted unable to communicate on new upstream channel"}
  67020700: {kind: channel_change_failure, severity: error, text: "DCC rejected unspecified reason"}
  67040100: {kind: channel_change_failure, severity: error, text: "DCC-ACK not received"}
  67050100: {kind: channel_change_failure, severity: warning, text: "CMTS Bad DBC - confirmation code"}
  67050200: {kind: channel_change_failure, severity: warning, text: "DBC-REQ denied - confirmation code"}
  67050300: {kind: power_violation, severity: warning, text: "DBC-REQ Mismatch Between Calculated Value for P1.6hi Compared to CCAP Provided Value"}
  67061600: {kind: profile_change, severity: notice, text: "DS profile assignment change."}
  67061601: {kind: profile_change, severity: notice, text: "US profile assignment change."}
  67061602: {kind: profile_change, severity: info, text: "DS profile config update."}
  67061603: {kind: profile_change, severity: info, text: "US profile config update."}
  67070100: {kind: channel_change_failure, severity: error, text: "DBC-ACK not received"}
  67070200: {kind: channel_change_failure, severity: notice, text: "Bad CMTS DBC-ACK:"}
  68000100: {kind: dhcp_failure, severity: critical, text: "DHCP FAILED - Discover sent, no offer received"}
  68000200: {kind: dhcp_failure, severity: critical, text: "DHCP FAILED - Request sent, No response"}
  68000300: {kind: dhcp_warning, severity: warning, text: "DHCP WARNING - Non-critical field invalid in response"}
  68000301: {kind: dhcp_failure, severity: critical, text: "DHCP FAILED - Critical field invalid in response"}
  68000401: {kind: tod_failure, severity: warning, text: "ToD request sent - No Response received"}
  68000402: {kind: tod_failure, severity: warning, text: "ToD Response received - Invalid data format"}
  68000403: {kind: tod_failure, severity: error, text: "ToD request sent - No Response received"}
  68000404: {kind: tod_failure, severity: error, text: "ToD Response received - Invalid data format"}
  68000500: {kind: tftp_failure, severity: critical, text: "TFTP failed - Request sent - No Response"}
  68000600: {kind: tftp_failure, severity: critical, text: "TFTP failed - configuration file NOT FOUND"}
  68000700: {kind: tftp_failure, severity: critical, text: "TFTP Failed - OUT OF ORDER packets"}
  68000800: {kind: tftp_failure, severity: critical, text: "TFTP file complete - but failed Message Integrity check MIC"}
  68000900: {kind: tftp_failure, severity: critical, text: "TFTP file complete - but missing mandatory TLV"}
  68001000: {kind: tftp_failure, severity: critical, text: "TFTP Failed - file too big"}
  68001100: {kind: tftp_failure, severity: critical, text: "TFTP file complete- but does not enable 2.0 Mode"}
  68001101: {kind: tftp_failure, severity: critical, text: "TFTP Request Retries exceeded, CM unable to register"}
  68001102: {kind: tftp_failure, severity: critical, text: "Config File Rejected due to Invalid or Unexpected TLV"}
  68001200: {kind: dhcp_failure, severity: critical, text: "DHCP failed - RS sent, no RA received"}
  68001201: {kind: dhcp_failure, severity: critical, text: "DHCP Failed - Invalid RA"}
  68001202: {kind: dhcp_failure, severity: critical, text: "DHCP failed - DHCP Solicit sent, No DHCP Advertise received"}
  68001203: {kind: dhcp_failure, severity: critical, text: "DHCP failed - DHCP Request sent, No DHCP REPLY received"}
  68001204: {kind: dhcp_warning, severity: error, text: "Primary address acquired, secondary failed"}
  68001205: {kind: dhcp_failure, severity: error, text: "Primary address failed, secondary active"}
  68001301: {kind: dhcp_failure, severity: critical, text: "Link-Local address failed DAD"}
  68001302: {kind: dhcp_failure, severity: critical, text: "DHCP lease address failed DAD"}
  68010100: {kind: dhcp_failure, severity: error, text: "DHCP RENEW sent - No response for"}
  68010200: {kind: dhcp_failure, severity: error, text: "DHCP REBIND sent - No response for"}
  68010300: {kind: dhcp_warning, severity: error, text: "DHCP RENEW WARNING - Field invalid in response"}
  68010301: {kind: dhcp_failure, severity: critical, text: "DHCP RENEW FAILED - Critical field invalid in response"}
  68010400: {kind: dhcp_warning, severity: error, text: "DHCP REBIND WARNING - Field invalid in response"}
  68010401: {kind: dhcp_failure, severity: critical, text: "DHCP REBIND FAILED - Critical field invalid in response"}
  68010500: {kind: routine, severity: notice, text: "DHCP Reconfigure received"}
  68010600: {kind: dhcp_renew, severity: notice, text: "DHCP Renew - lease parameters"}
  68010700: {kind: dhcp_failure, severity: error, text: "Primary lease failed, IPv4 fallback initiated"}
  69010100: {kind: firmware_upgrade, severity: notice, text: "SW Download INIT - Via NMS"}
  69010200: {kind: firmware_upgrade, severity: notice, text: "SW Download INIT - Via Config file"}
  69010300: {kind: firmware_failure, severity: error, text: "SW Upgrade Failed during download - Max retry exceed (3)"}
  69010400: {kind: firmware_failure, severity: error, text: "SW Upgrade Failed Before Download - Server not Present"}
  69010500: {kind: firmware_failure, severity: error, text: "SW upgrade Failed before download - File not Present"}
  69010600: {kind: firmware_failure, severity: error, text: "SW upgrade Failed before download -TFTP Max Retry Exceeded"}
  69010700: {kind: firmware_failure, severity: error, text: "SW upgrade Failed after download - Incompatible SW file"}
  69010800: {kind: firmware_failure, severity: error, text: "SW upgrade Failed after download - SW File corruption"}
  69010900: {kind: firmware_failure, severity: error, text: "Disruption during SW download - Power Failure"}
  69011000: {kind: firmware_failure, severity: error, text: "Disruption during SW download - RF removed"}
  69011100: {kind: firmware_upgrade, severity: notice, text: "SW download Successful - Via NMS"}
  69011200: {kind: firmware_upgrade, severity: notice, text: "SW download Successful - Via Config file"}
  69020100: {kind: firmware_failure, severity: error, text: "Improper Code File Controls"}
  69020200: {kind: firmware_failure, severity: error, text: "Code File Manufacturer CVC Validation Failure"}
  69020300: {kind: firmware_failure, severity: error, text: "Code File Manufacturer CVS Validation Failure"}
  69020400: {kind: firmware_failure, severity: error, text: "Code File Co-Signer CVC Validation Failure"}
  69020500: {kind: firmware_failure, severity: error, text: "Code File Co-Signer CVS Validation Failure"}
  69020600: {kind: firmware_failure, severity: error, text: "Improper Configuration File CVC Format"}
  69020700: {kind: firmware_failure, severity: error, text: "Configuration File CVC Validation Failure"}
  69020800: {kind: firmware_failure, severity: error, text: "Improper SNMP CVC Format"}
  69020900: {kind: firmware_failure, severity: error, text: "SNMP CVC Validation Failure"}
  73000100: {kind: registration_failure, severity: critical, text: "REG-RSP - invalid format or not recognized"}
  73000200: {kind: registration_failure, severity: critical, text: "REG RSP not received"}
  73000300: {kind: registration_failure, severity: critical, text: "REG RSP bad SID"}
  73025100: {kind: registration_failure, severity: critical, text: "REG RSP contains service flow parameters that CM cannot support"}
  73025101: {kind: registration_failure, severity: critical, text: "REG RSP contains classifier parameters that CM cannot support"}
  73025103: {kind: registration_failure, severity: critical, text: "Registration RSP rejected unspecified reason"}
  73025104: {kind: registration_failure, severity: critical, text: "Registration RSP rejected message syntax error"}
  73025105: {kind: registration_failure, severity: critical, text: "Registration RSP rejected message too big"}
  73026100: {kind: routine, severity: warning, text: "REG-RSP received after REG-ACK"}
  73027100: {kind: registration_failure, severity: error, text: "T6 Timeout and retries exceeded"}
  73040100: {kind: routine, severity: notice, text: "TLV-11 - unrecognized OID"}
  73040200: {kind: config_error, severity: critical, text: "TLV-11 - Illegal Set operation failed"}
  73040300: {kind: config_error, severity: critical, text: "TLV-11 - Failed to set duplicate elements"}
  73050100: {kind: registration_failure, severity: error, text: "Cannot create US Primary Service Flow"}
  73050200: {kind: routine, severity: notice, text: "Received REG-RSP while in REG-HOLD1 state"}
  73050300: {kind: routine, severity: notice, text: "Received REG-RSP while in REG-HOLD2 state"}
  73050400: {kind: power_violation, severity: warning, text: "REG-RSP-MP Mismatch Between Calculated Value for P1.6hi Compared to CCAP Provided Value"}
  73055400: {kind: partial_service, severity: warning, text: "CM partial service;"}
  74010100: {kind: status_report, severity: notice, text: "CM-STATUS message sent. Event Type Code:"}
  76000100: {kind: routine, severity: debug, text: "CM-CTRL - Command:"}
  76010200: {kind: routine, severity: warning, text: "EM-REQ retries exhausted"}
  76011300: {kind: routine, severity: info, text: "CM entered EM 1x1 mode"}
  76011400: {kind: routine, severity: info, text: "CM exited EM 1x1 mode"}
  78000100: {kind: routine, severity: info, text: "A transmit opportunity was missed because the MAP arrived too late"}
  82000100: {kind: t2_timeout, severity: critical, text: "No Maintenance Broadcasts for Ranging opportunities received - T2 time-out"}
  82000200: {kind: t3_timeout, severity: critical, text: "No Ranging Response received - T3 time-out"}
  82000300: {kind: ranging_failure, severity: critical, text: "Ranging Request Retries exhausted"}
  82000400: {kind: t4_timeout, severity: critical, text: "Received Response to Broadcast Maintenance Request, But no Unicast Maintenance opportunities received - T4 time out"}
  82000500: {kind: t3_timeout, severity: critical, text: "Started Unicast Maintenance Ranging - No Response received - T3 time-out"}
  82000600: {kind: ranging_failure, severity: critical, text: "Unicast Maintenance Ranging attempted - No response - Retries exhausted"}
  82000700: {kind: ranging_failure, severity: critical, text: "Unicast Ranging Received Abort Response - Re-initializing MAC"}
  82000800: {kind: t3_timeout, severity: critical, text: "16 consecutive T3 timeouts while trying to range on upstream channel"}
  82000900: {kind: ranging_failure, severity: warning, text: "B-INIT-RNG Failure - Retries exceeded"}
  82001000: {kind: power_violation, severity: warning, text: "RNG-RSP CCAP Commanded Power Exceeds Value for Pmax"}
  82001100: {kind: power_violation, severity: warning, text: "RNG-RSP CCAP Commanded Power Exceeds Value Corresponding to the Top of the DRW"}
  82001200: {kind: power_violation, severity: warning, text: "RNG-RSP CCAP Commanded Power in Excess of 6 dB Below the Value Corresponding to the Top of the DRW"}
  83000100: {kind: service_flow_failure, severity: error, text: "Service Add rejected - Unspecified reason"}
  83000200: {kind: service_flow_failure, severity: error, text: "Service Change rejected - Unspecified reason"}
  83000300: {kind: service_flow_failure, severity: error, text: "Service Delete rejected - Unspecified reason"}
  83010101: {kind: service_flow_failure, severity: error, text: "Service Add aborted - No RSP"}
  83020101: {kind: service_flow_failure, severity: error, text: "Service Add Aborted - No ACK"}
  84000100: {kind: sync_loss, severity: critical, text: "SYNC Timing Synchronization failure - Failed to acquire QAM/QPSK symbol timing"}
  84000200: {kind: sync_loss, severity: critical, text: "SYNC Timing Synchronization failure - Failed to acquire FEC framing"}
  84000201: {kind: sync_loss, severity: critical, text: "SYNC Timing Synchronization failure, Acquired FEC framing - Failed to acquire MPEG2 Sync"}
  84000300: {kind: sync_loss, severity: critical, text: "SYNC Timing Synchronization failure - Failed to acquire MAC framing"}
  84000400: {kind: sync_loss, severity: critical, text: "SYNC Timing Synchronization failure - Failed to receive MAC SYNC frame within time-out period"}
  84000500: {kind: sync_loss, severity: critical, text: "SYNC Timing Synchronization failure - Loss of Sync"}
  84000600: {kind: sync_loss, severity: error, text: "RCS Primary DS Failure"}
  84000700: {kind: partial_service, severity: warning, text: "RCS Partial Service"}
  84020100: {kind: mdd_timeout, severity: error, text: "Missing Mandatory MDD TLV on primary DS Channel"}
  84020200: {kind: mdd_timeout, severity: warning, text: "Lost MDD Timeout"}
  84020300: {kind: mdd_timeout, severity: warning, text: "MDD message timeout"}
  85000100: {kind: ucd_failure, severity: critical, text: "No UCDs Received - Timeout"}
  85000200: {kind: ucd_failure, severity: critical, text: "UCD invalid or channel unusable"}
  85000400: {kind: ucd_failure, severity: critical, text: "UCD & SYNC valid - NO MAPS for this channel"}
  85000600: {kind: ucd_failure, severity: critical, text: "US channel wide parameters not set before Burst Descriptors"}
  85010100: {kind: ranging_failure, severity: error, text: "TCS Fail on all Upstream Channels"}
  85010200: {kind: partial_service, severity: warning, text: "TCS Partial Service"}
  85010300: {kind: ranging_failure, severity: warning, text: "Initializing Channel Timeout Expires"}
  90000000: {kind: routine, severity: warning, text: "MIMO Event MIMO: Stored MIMO="}
  2436694044: {kind: reboot, severity: critical, text: "Resetting the cable modem due to docsDevResetNow"}
  2436694066: {kind: routine, severity: notice, text: "Honoring MDD; IP provisioning mode ="}

# Each completes "CM-STATUS 2 means that ...". kinds.yaml says which kind each code belongs to.
cm_status_codes:
  1: MDD messages stopped arriving on a secondary downstream
  2: a downstream channel lost QAM or FEC lock
  3: a bonded packet arrived with a sequence number out of range
  4: MDD messages are arriving again on a secondary downstream
  5: a downstream channel has QAM and FEC lock again
  6: an upstream channel had a T4 timeout
  7: an upstream channel used up its T3 retries
  8: an upstream channel ranged again after using up its T3 retries
  9: the modem is running on its battery
  10: the modem is back on mains power
  11: the modem removed a CPE's MAC address from its table
  16: a downstream OFDM profile has too many errors to use
  17: the modem changed its primary downstream
  18: the modem's description of a downstream profile is out of step with the CMTS's
  20: the NCP profile of an OFDM channel failed
  21: the PLC of an OFDM channel lost FEC lock
  22: the NCP profile of an OFDM channel works again
  23: the PLC of an OFDM channel has FEC lock again
  24: a downstream OFDM profile is usable again
  25: an upstream OFDMA profile can't be used
  26: the modem ran out of room for MAP messages
  27: the modem is nearly out of room for MAP messages
