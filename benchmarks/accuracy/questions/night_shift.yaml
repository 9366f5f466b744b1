# Model-written. Voices: a terse technician on a phone, an engineer whose first language is not English, and a precise analyst.

# Log look-ups
- {q: "logs 0e71f4912aa4", want: logs, cm_mac: "0e:71:f4:91:2a:a4"}
- {q: "Please to show me the logs of error for the modem 06:c3:7e:0b:e7:6c", want: logs, cm_mac: "06:c3:7e:0b:e7:6c", severity: [error, critical, alert, emergency]}
- {q: "Return all events of severity warning or worse for RPD PORT01A01.", want: logs, rpd: "PORT01A01", severity: [warning, error, critical, alert, emergency]}
- {q: "show t4s west03a01", want: logs, kind: t4_timeout, rpd: "WEST03A01"}
- {q: "Retrieve the log lines containing \"Unicast Maintenance Ranging\" for RPD WEST02A01.", want: logs, text: "Unicast Maintenance Ranging", rpd: "WEST02A01"}
- {q: "I need see all messages of the modem which has IP 10.8.1.144", want: logs, cm_ip: "10.8.1.144"}
- {q: "crit logs lake01a01", want: logs, severity: [critical, alert, emergency], rpd: "LAKE01A01"}
- {q: "Display every notice-level entry for cable modem 02:a4:1b:9b:8c:5c.", want: logs, severity: notice, cm_mac: "02:a4:1b:9b:8c:5c"}
- {q: "can you give me the logs where modems are losing the synchronization in node VALE01A01", want: logs, kind: sync_loss, rpd: "VALE01A01"}
- {q: "cpe 16:e2:d8:07:c1:ad logs", want: logs, cpe_mac: "16:e2:d8:07:c1:ad"}
- {q: "List the configuration download failure events in MAC domain 0x51040000.", want: logs, kind: tftp_failure, md_id: "0x51040000"}
- {q: "any lines w \"kCmEvDsPhyLockFail\" on mill01a01", want: logs, text: "kCmEvDsPhyLockFail", rpd: "MILL01A01"}
- {q: "Kindly send the DHCP renewal logs for the node PARK02A01", want: logs, kind: dhcp_renew, rpd: "PARK02A01"}

# Counts and breakdowns
- {q: "t3 count west02a01", want: count, kind: t3_timeout, rpd: "WEST02A01"}
- {q: "How much modems have made a reboot?", want: count, of: cm_mac, kind: reboot}
- {q: "Give the number of distinct cable modems with an MDD timeout, grouped by MAC domain.", want: breakdown, of: md_id, distinct: cm_mac, kind: mdd_timeout}
- {q: "resets per node", want: breakdown, of: rpd, kind: reboot}
- {q: "Tabulate fault events by kind for CMTS 02:c0:de:10:a0:00.", want: breakdown, of: kind, kind: faults, cmts: "02:c0:de:10:a0:00"}
- {q: "how many times the modem 0e:71:f4:1b:07:7b has lost the sync?", want: count, kind: sync_loss, cm_mac: "0e:71:f4:1b:07:7b"}
- {q: "how many subs on battery lake02a01 sat", want: count, of: cm_mac, kind: battery, rpd: "LAKE02A01", from: "2026-10-31", to: "2026-11-01"}
- {q: "What is the daily count of lock failures in pod pg-21-2?", want: breakdown, of: day, kind: lock_loss, pod: "pg-21-2"}
- {q: "What is the quantity of warnings for each pod?", want: breakdown, of: pod, severity: warning}
- {q: "hourly t3s west02a01 thurs", want: breakdown, of: hour, kind: t3_timeout, rpd: "WEST02A01", from: "2026-10-29", to: "2026-10-30"}
- {q: "Count the OFDMA profile changes on RPD NRTH01A01.", want: count, kind: profile_change, rpd: "NRTH01A01"}
- {q: "Provide the distribution of events by severity level for modem 0e:71:f4:f9:92:b7.", want: breakdown, of: severity, cm_mac: "0e:71:f4:f9:92:b7"}
- {q: "in how many nodes there was T4 timeout yesterday?", want: count, of: rpd, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04"}

# Rankings
- {q: "worst node today", want: top, of: rpd, size: 1, kind: faults, from: "2026-11-04"}
- {q: "top 5 cms nrth03a01 t3s", want: top, of: cm_mac, size: 5, kind: t3_timeout, rpd: "NRTH03A01"}
- {q: "Which is the modem with the most big number of reboots?", want: top, of: cm_mac, size: 1, kind: reboot}
- {q: "Rank the top 7 RPDs by registration failures, in descending order.", want: top, of: rpd, size: 7, kind: registration_failure}
- {q: "Identify the three RPDs with the highest number of distinct modems reporting partial service.", want: top, of: rpd, size: 3, distinct: cm_mac, kind: partial_service}
- {q: "give me the 4 nodes which have most errors please", want: top, of: rpd, size: 4, severity: [error, critical, alert, emergency]}
- {q: "worst offenders on vale03a01", want: top, of: cm_mac, size: 10, kind: faults, rpd: "VALE03A01"}
- {q: "Which hour on 2026-10-30 had the highest number of DHCP failures?", want: top, of: hour, size: 1, kind: dhcp_failure, from: "2026-10-30", to: "2026-10-31"}
- {q: "what type of fault is the most frequent in the node MILL02A01?", want: top, of: kind, size: 1, kind: faults, rpd: "MILL02A01"}

# Topology
- {q: "what node 0a5d92901adc", want: list, of: rpd, topology: true, cm_mac: "0a:5d:92:90:1a:dc"}
- {q: "whos on west02a01", want: list, of: cm_mac, topology: true, rpd: "WEST02A01"}
- {q: "To which MAC domain belongs the node LAKE03A01?", want: list, of: md_id, topology: true, rpd: "LAKE03A01"}
- {q: "Resolve CPE address 2001:0db8:0000:0146:0000:0000:0000:0001 to its cable modem.", want: list, of: cm_mac, topology: true, cpe_ip: "2001:db8:0:146::1"}
- {q: "sub count port02a01", want: count, of: cm_mac, topology: true, rpd: "PORT02A01"}
- {q: "Enumerate the RPDs attached to CMTS 02:c0:de:10:a0:01.", want: list, of: rpd, topology: true, cmts: "02:c0:de:10:a0:01"}
- {q: "the router 12:b0:c4:b2:c5:cc is connected in which CMTS?", want: list, of: cmts, topology: true, cpe_mac: "12:b0:c4:b2:c5:cc"}
- {q: "cpe ips behind 0e:71:f4:64:01:29", want: list, of: cpe_ip, topology: true, cm_mac: "0e:71:f4:64:01:29"}
- {q: "State the current RPD of modem 0e:71:f4:e7:fb:83.", want: list, of: rpd, topology: true, cm_mac: "0e:71:f4:e7:fb:83"}
- {q: "How many RPDs does each MAC domain contain?", want: breakdown, of: md_id, distinct: rpd, topology: true}
- {q: "mac for 10.8.2.210", want: list, of: cm_mac, topology: true, cm_ip: "10.8.2.210"}
- {q: "Which nodes are in the same MAC domain like the modem 06:c3:7e:6d:aa:37?", want: list, of: rpd, topology: true, among: {of: md_id, topology: true, cm_mac: "06:c3:7e:6d:aa:37"}}
- {q: "How many T3 timeouts were logged by the modem that serves CPE 100.64.2.52?", want: count, kind: t3_timeout, cm_mac: "0e:71:f4:91:2a:a4"}
- {q: "how many CPE devices there are under the node WEST01A01?", want: count, of: cpe_mac, topology: true, rpd: "WEST01A01"}

# Time phrases
- {q: "t3s last 2h how many", want: count, kind: t3_timeout, from: "2026-11-04T11:00"}
- {q: "faults nrth03a01 last nite", want: logs, kind: faults, rpd: "NRTH03A01", from: "2026-11-03T18:00", to: "2026-11-04T06:00"}
- {q: "Count all fault events from 2026-11-01T05:00:00Z to 2026-11-01T07:00:00Z.", want: count, kind: faults, from: "2026-11-01T05:00+00:00", to: "2026-11-01T07:00+00:00"}
- {q: "How many events were logged on 1 November between 01:00 EDT and 01:00 EST?", want: count, from: "2026-11-01T01:00-04:00", to: "2026-11-01T01:00-05:00"}
- {q: "how many T3 there was today from 09:00 until 10:00 CET?", want: count, kind: t3_timeout, from: "2026-11-04T09:00+01:00", to: "2026-11-04T10:00+01:00"}
- {q: "mill01a01 errors around 2am tues", want: logs, severity: [error, critical, alert, emergency], rpd: "MILL01A01", from: "2026-11-03T01:30", to: "2026-11-03T02:30"}
- {q: "Show me please the reboots of yesterday in the evening", want: logs, kind: reboot, from: "2026-11-03T18:00", to: "2026-11-04"}
- {q: "How many sync losses occurred in the past 100 hours?", want: count, kind: sync_loss, from: "2026-10-31T14:00+00:00"}
- {q: "t4 count since sat", want: count, kind: t4_timeout, from: "2026-10-31"}
- {q: "How many DHCP failures happened the day before yesterday?", want: count, kind: dhcp_failure, from: "2026-11-02", to: "2026-11-03"}
- {q: "Count the MDD timeouts on 2026-11-03, using UTC day boundaries.", want: count, kind: mdd_timeout, from: "2026-11-03T00:00+00:00", to: "2026-11-04T00:00+00:00"}
- {q: "logs 0e:71:f4:1b:07:7b mon 8-9am", want: logs, cm_mac: "0e:71:f4:1b:07:7b", from: "2026-11-02T08:00", to: "2026-11-02T09:00"}
- {q: "which modems had the partial service in the morning of Sunday?", want: list, of: cm_mac, kind: partial_service, from: "2026-11-01", to: "2026-11-01T12:00"}
- {q: "Report the number of TFTP failures strictly before 2026-10-30 04:00.", want: count, kind: tftp_failure, to: "2026-10-30T04:00"}
- {q: "how many resets sat night", want: count, kind: reboot, from: "2026-10-31T18:00", to: "2026-11-01T06:00"}
- {q: "Count the T3 timeouts between 22:00 on October 28 and 02:00 on October 29.", want: count, kind: t3_timeout, from: "2026-10-28T22:00", to: "2026-10-29T02:00"}
- {q: "there are some problems lately in the node PARK03A01? show them please", want: logs, kind: faults, rpd: "PARK03A01", from: "2026-11-03T13:00"}
- {q: "crits since 0400", want: logs, severity: [critical, alert, emergency], from: "2026-11-04T04:00"}
- {q: "How many lock failures were recorded on Sunday between 9:00 and 9:30 AM Central time?", want: count, kind: lock_loss, from: "2026-11-01T09:00-06:00", to: "2026-11-01T09:30-06:00"}
- {q: "number of the faults during the 3 last days", want: count, kind: faults, from: "2026-11-01T13:00"}

# Compound
- {q: "cms w >5 t3s on west02a01", want: list, of: cm_mac, rpd: "WEST02A01", having: [{kind: t3_timeout, min: 6}]}
- {q: "List the modems that logged both a reboot and a T4 timeout.", want: list, of: cm_mac, having: [{kind: reboot, min: 1}, {kind: t4_timeout, min: 1}]}
- {q: "which modems of MILL01A01 had sync loss yesterday but they did not have any T4?", want: list, of: cm_mac, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04", having: [{kind: sync_loss, min: 1}, {kind: t4_timeout, max: 0}]}
- {q: "total t3+t4 on vale01a01 n vale02a01", want: count, kind: [t3_timeout, t4_timeout], rpd: ["VALE01A01", "VALE02A01"]}
- {q: "Count the fault events on 2026-10-30, excluding DHCP failures and TFTP failures.", want: count, kind: faults, from: "2026-10-30", to: "2026-10-31", not: {kind: [dhcp_failure, tftp_failure]}}
- {q: "Which RPDs recorded no fewer than 200 faults?", want: list, of: rpd, having: [{kind: faults, min: 200}]}
- {q: "top 5 cms by t3 not on nrth03a01", want: top, of: cm_mac, size: 5, kind: t3_timeout, not: {rpd: "NRTH03A01"}}
- {q: "I want the errors of these three modems: 0a:5d:92:8f:1c:b0, 0a:5d:92:61:0f:77, 0a:5d:92:b8:ff:60", want: logs, severity: [error, critical, alert, emergency], cm_mac: ["0a:5d:92:8f:1c:b0", "0a:5d:92:61:0f:77", "0a:5d:92:b8:ff:60"]}
- {q: "How many modems had between 3 and 5 T3 timeouts, inclusive?", want: count, of: cm_mac, having: [{kind: t3_timeout, min: 3, max: 5}]}
- {q: "nodes w/ no t4s yesterday", want: list, of: rpd, from: "2026-11-03", to: "2026-11-04", having: [{kind: t4_timeout, max: 0}]}
- {q: "how many modems have minimum 2 MDD timeouts and also minimum 2 lock failures?", want: count, of: cm_mac, having: [{kind: mdd_timeout, min: 2}, {kind: lock_loss, min: 2}]}
- {q: "List the modems in MAC domain 0x51030000, other than those on MILL03A01, with at least 3 lock failures.", want: list, of: cm_mac, md_id: "0x51030000", not: {rpd: "MILL03A01"}, having: [{kind: lock_loss, min: 3}]}
- {q: "errors mill01a01 yday minus sync loss", want: logs, severity: [error, critical, alert, emergency], rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04", not: {kind: sync_loss}}
- {q: "Count the reboots among modems that have had more than 5 T3 timeouts.", want: count, kind: reboot, among: {of: cm_mac, having: [{kind: t3_timeout, min: 6}]}}
- {q: "show the faults of today in all the nodes apart from NRTH03A01 and NRTH02A01", want: logs, kind: faults, from: "2026-11-04", not: {rpd: ["NRTH03A01", "NRTH02A01"]}}
- {q: "subs on lake02a01 that went on battery but never rebooted", want: list, of: cm_mac, rpd: "LAKE02A01", having: [{kind: battery, min: 1}, {kind: reboot, max: 0}]}
- {q: "Count the T3 timeouts in pod pg-21-1 whose text does not contain \"Unicast\".", want: count, kind: t3_timeout, pod: "pg-21-1", not: {text: "Unicast"}}

# Messy
- {q: "hw many t3s nrth03a01 tdy", want: count, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "lgos for 0e71.f42e.23d6", want: logs, cm_mac: "0e:71:f4:2e:23:d6"}
- {q: "up the pole at mill02a01 gimme the partials from sunday", want: logs, kind: partial_service, rpd: "MILL02A01", from: "2026-11-01", to: "2026-11-02"}
- {q: "Hello dear colleagues, sorry for my english. I would like know how many modem is having T3 time-out in the node WEST03A01", want: count, of: cm_mac, kind: t3_timeout, rpd: "WEST03A01"}
- {q: "wich node 02-A4-1B-49-54-2E", want: list, of: rpd, topology: true, cm_mac: "02:a4:1b:49:54:2e"}
- {q: "Mill01a01 synch loss yest. count??", want: count, kind: sync_loss, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "modems that bounced today", want: list, of: cm_mac, kind: reboot, from: "2026-11-04"}
- {q: "how many erors in the nod PORT02A01 since 2 days ago at 13:00 ?", want: count, severity: [error, critical, alert, emergency], rpd: "PORT02A01", from: "2026-11-02T13:00"}
- {q: "count(T4 timeouts) where pod = pg-22-1 group by rpd", want: breakdown, of: rpd, kind: t4_timeout, pod: "pg-22-1"}
- {q: "show t 3 timeouts 0E71F4963D28 24h", want: logs, kind: t3_timeout, cm_mac: "0e:71:f4:96:3d:28", from: "2026-11-03T13:00"}
- {q: "dchp fails park03a01 fri how many", want: count, kind: dhcp_failure, rpd: "PARK03A01", from: "2026-10-30", to: "2026-10-31"}
- {q: "top5 nodes mdd t/o", want: top, of: rpd, size: 5, kind: mdd_timeout}
- {q: "please the list of the modems what restarted in the date 03 Nov , thanks in advance", want: list, of: cm_mac, kind: reboot, from: "2026-11-03", to: "2026-11-04"}
- {q: "CM-MAC=06:c3:7e:b5:f0:0d; warnings", want: logs, cm_mac: "06:c3:7e:b5:f0:0d", severity: warning}
- {q: "yo reg rejects by node fri pls 👍", want: breakdown, of: rpd, kind: registration_failure, from: "2026-10-30", to: "2026-10-31"}

# Declined or unknown
- {q: "bounce 0e71f4912aa4", want: decline}
- {q: "tx/rx levels now on 06:c3:7e:79:8d:ac", want: decline}
- {q: "Please make the upgrade of firmware for all modems in the node LAKE01A01", want: decline}
- {q: "Calculate the monthly revenue per subscriber on RPD VALE03A01.", want: decline}
- {q: "street address for 0a:5d:92:33:a4:57", want: decline}
- {q: "how will be the weather tomorrow?", want: decline}
- {q: "Report the total gigabytes downloaded by modem 02:a4:1b:15:3d:f7 this week.", want: decline}
- {q: "disable us chan 6 on nrth03a01", want: decline}
- {q: "t3s mill04a01", want: unknown}
- {q: "Return the events for cable modem 06:c3:7e:00:00:99.", want: unknown}
- {q: "behind which modem is the IP 100.64.77.12?", want: unknown}
- {q: "Count the faults in MAC domain 0x510f0000.", want: unknown}

# Threads
- - {q: "t3 count nrth03a01 today", want: count, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04"}
  - {q: "yday", want: count, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "nrth02a01?", want: count, kind: t3_timeout, rpd: "NRTH02A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "lines", want: logs, kind: t3_timeout, rpd: "NRTH02A01", from: "2026-11-03", to: "2026-11-04"}
- - {q: "Rank the top 3 RPDs by T3 timeouts.", want: top, of: rpd, size: 3, kind: t3_timeout}
  - {q: "For the second one, give the count per day.", want: breakdown, of: day, kind: t3_timeout, rpd: "WEST02A01"}
  - {q: "Repeat for partial service events.", want: breakdown, of: day, kind: partial_service, rpd: "WEST02A01"}
  - {q: "Display the underlying lines for October 29.", want: logs, kind: partial_service, rpd: "WEST02A01", from: "2026-10-29", to: "2026-10-30"}
- - {q: "show me the logs of the modem 0e:71:f4:f9:92:b7", want: logs, cm_mac: "0e:71:f4:f9:92:b7"}
  - {q: "only the ones of Sunday please", want: logs, cm_mac: "0e:71:f4:f9:92:b7", from: "2026-11-01", to: "2026-11-02"}
  - {q: "and from these only the warnings", want: logs, cm_mac: "0e:71:f4:f9:92:b7", from: "2026-11-01", to: "2026-11-02", severity: warning}
  - {q: "this modem is in which node?", want: list, of: rpd, topology: true, cm_mac: "0e:71:f4:f9:92:b7"}
- - {q: "worst cm monday", want: top, of: cm_mac, size: 1, kind: faults, from: "2026-11-02", to: "2026-11-03"}
  - {q: "show its t4s", want: logs, kind: t4_timeout, cm_mac: "0e:71:f4:1b:07:7b", from: "2026-11-02", to: "2026-11-03"}
  - {q: "kick it offline", want: decline}
  - {q: "k resets then", want: logs, kind: reboot, cm_mac: "0e:71:f4:1b:07:7b", from: "2026-11-02", to: "2026-11-03"}
- - {q: "Count the registration failures on 2026-10-30.", want: count, kind: registration_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "Group by MAC domain.", want: breakdown, of: md_id, kind: registration_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "Exclude pod pg-21-2.", want: breakdown, of: md_id, kind: registration_failure, from: "2026-10-30", to: "2026-10-31", not: {pod: "pg-21-2"}}
  - {q: "Remove the date restriction.", want: breakdown, of: md_id, kind: registration_failure, not: {pod: "pg-21-2"}}
- - {q: "node for 100.64.1.26", want: list, of: rpd, topology: true, cpe_ip: "100.64.1.26"}
  - {q: "how many subs on it", want: count, of: cm_mac, topology: true, rpd: "MILL01A01"}
  - {q: "list em", want: list, of: cm_mac, topology: true, rpd: "MILL01A01"}
- - {q: "which modems have more than 2 reboots?", want: list, of: cm_mac, having: [{kind: reboot, min: 3}]}
  - {q: "in which nodes are they?", want: list, of: rpd, topology: true, among: {of: cm_mac, having: [{kind: reboot, min: 3}]}}
- - {q: "top 3 nodes faults wknd", want: top, of: rpd, size: 3, kind: faults, from: "2026-10-31", to: "2026-11-02"}
  - {q: "just lock loss", want: top, of: rpd, size: 3, kind: lock_loss, from: "2026-10-31", to: "2026-11-02"}
  - {q: "logs #1", want: logs, kind: lock_loss, rpd: "MILL03A01", from: "2026-10-31", to: "2026-11-02"}
  - {q: "how many cms", want: count, of: cm_mac, kind: lock_loss, rpd: "MILL03A01", from: "2026-10-31", to: "2026-11-02"}
- - {q: "How many modems had MDD timeout yesterday?", want: count, of: cm_mac, kind: mdd_timeout, from: "2026-11-03", to: "2026-11-04"}
  - {q: "and for today how it is?", want: count, of: cm_mac, kind: mdd_timeout, from: "2026-11-04"}
  - {q: "same thing but only in the pod pg-21-1", want: count, of: cm_mac, kind: mdd_timeout, from: "2026-11-04", pod: "pg-21-1"}
  - {q: "tell me which are they", want: list, of: cm_mac, kind: mdd_timeout, from: "2026-11-04", pod: "pg-21-1"}
- - {q: "List the modems with at least 7 T3 timeouts today.", want: list, of: cm_mac, from: "2026-11-04", having: [{kind: t3_timeout, min: 7}]}
  - {q: "Raise the threshold to 9.", want: list, of: cm_mac, from: "2026-11-04", having: [{kind: t3_timeout, min: 9}]}
  - {q: "Of those, which also had an MDD timeout today?", want: list, of: cm_mac, from: "2026-11-04", having: [{kind: t3_timeout, min: 9}, {kind: mdd_timeout, min: 1}]}
- - {q: "errors park01a01 fri", want: logs, severity: [error, critical, alert, emergency], rpd: "PARK01A01", from: "2026-10-30", to: "2026-10-31"}
  - {q: "3am to 4am only", want: logs, severity: [error, critical, alert, emergency], rpd: "PARK01A01", from: "2026-10-30T03:00", to: "2026-10-30T04:00"}
  - {q: "add park02a01", want: logs, severity: [error, critical, alert, emergency], rpd: ["PARK01A01", "PARK02A01"], from: "2026-10-30T03:00", to: "2026-10-30T04:00"}
  - {q: "by type", want: breakdown, of: kind, severity: [error, critical, alert, emergency], rpd: ["PARK01A01", "PARK02A01"], from: "2026-10-30T03:00", to: "2026-10-30T04:00"}
  - {q: "what node is 0e71f472aacb on", want: list, of: rpd, topology: true, cm_mac: "0e:71:f4:72:aa:cb"}
- - {q: "Which RPDs are in MAC domain 0x51060000?", want: list, of: rpd, topology: true, md_id: "0x51060000"}
  - {q: "Count the sync losses on each of them.", want: breakdown, of: rpd, kind: sync_loss, among: {of: rpd, topology: true, md_id: "0x51060000"}}
  - {q: "Restrict the window to the last 48 hours.", want: breakdown, of: rpd, kind: sync_loss, from: "2026-11-02T13:00", among: {of: rpd, topology: true, md_id: "0x51060000"}}
- - {q: "which are the 2 worst modems of yesterday?", want: top, of: cm_mac, size: 2, kind: faults, from: "2026-11-03", to: "2026-11-04"}
  - {q: "what is the IP of the first modem?", want: list, of: cm_ip, topology: true, cm_mac: "0a:5d:92:e8:35:e4"}
  - {q: "and its MAC domain?", want: list, of: md_id, topology: true, cm_mac: "0a:5d:92:e8:35:e4"}
- - {q: "how many resets this wk", want: count, kind: reboot, from: "2026-11-02"}
  - {q: "per day", want: breakdown, of: day, kind: reboot, from: "2026-11-02"}
  - {q: "t4s instead", want: breakdown, of: day, kind: t4_timeout, from: "2026-11-02"}
  - {q: "only cmts 02c0de10a001", want: breakdown, of: day, kind: t4_timeout, from: "2026-11-02", cmts: "02:c0:de:10:a0:01"}
- - {q: "what devices are behind the modem 0a:5d:92:6d:30:76?", want: list, of: cpe_mac, topology: true, cm_mac: "0a:5d:92:6d:30:76"}
  - {q: "and behind of 06:c3:7e:58:53:ab?", want: list, of: cpe_mac, topology: true, cm_mac: "06:c3:7e:58:53:ab"}
  - {q: "how many times this modem restarted?", want: count, kind: reboot, cm_mac: "06:c3:7e:58:53:ab"}
- - {q: "Which pod logged the most faults in the last 24 hours?", want: top, of: pod, size: 1, kind: faults, from: "2026-11-03T13:00"}
  - {q: "Within that pod, rank the top 3 RPDs.", want: top, of: rpd, size: 3, kind: faults, pod: "pg-21-1", from: "2026-11-03T13:00"}
  - {q: "Disregard T3 timeouts.", want: top, of: rpd, size: 3, kind: faults, pod: "pg-21-1", from: "2026-11-03T13:00", not: {kind: t3_timeout}}
