# Model-written. Voices: a casual young NOC analyst, a courteous operations director preparing reports, a contractor whose first language is Spanish.

# Log look-ups
- {q: "can u grab the logs for 0a:5d:92:6d:30:76 🙏", want: logs, cm_mac: "0a:5d:92:6d:30:76"}
- {q: "Would you please show me the critical entries for VALE03A01 from yesterday?", want: logs, severity: [critical, alert, emergency], rpd: "VALE03A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "Please show me the logs of the modem 02:a4:1b:2b:83:a5 of Monday", want: logs, cm_mac: "02:a4:1b:2b:83:a5", from: "2026-11-02", to: "2026-11-03"}
- {q: "lemme see the tftp failures on park02a01", want: logs, kind: tftp_failure, rpd: "PARK02A01"}
- {q: 'For the appendix, I would like every log line containing "unknown service class".', want: logs, text: "unknown service class"}
- {q: "I need see the errors in the node PORT01A01", want: logs, severity: [error, critical, alert, emergency], rpd: "PORT01A01"}
- {q: 'any lines w "docsDevResetNow" in them today? 👀', want: logs, text: "docsDevResetNow", from: "2026-11-04"}
- {q: "May I see the on-battery events recorded for LAKE02A01?", want: logs, kind: battery, rpd: "LAKE02A01"}
- {q: "You can give me the logs for the CPE 16:e2:d8:9b:8c:5c?", want: logs, cpe_mac: "16:e2:d8:9b:8c:5c"}
- {q: "just warnings for pg-22-2 today pls", want: logs, severity: warning, pod: "pg-22-2", from: "2026-11-04"}
- {q: "Kindly retrieve the recovery messages for MILL02A01 on November 1.", want: logs, kind: recovery, rpd: "MILL02A01", from: "2026-11-01", to: "2026-11-02"}
- {q: "Show me the lines where the modem 0a5d.9261.0f77 have failures of DHCP", want: logs, kind: dhcp_failure, cm_mac: "0a:5d:92:61:0f:77"}
- {q: "debug logs for west01a01 plz", want: logs, severity: debug, rpd: "WEST01A01"}

# Counts and breakdowns
- {q: "how many reboots we got today", want: count, kind: reboot, from: "2026-11-04"}
- {q: "Good afternoon. Could you provide the total number of faults for each day?", want: breakdown, of: day, kind: faults}
- {q: "How many modems had timeout T4 in the node MILL01A01?", want: count, of: cm_mac, kind: t4_timeout, rpd: "MILL01A01"}
- {q: "whats the severity split on vale02a01", want: breakdown, of: severity, rpd: "VALE02A01"}
- {q: "I am preparing the weekly summary. How many subscribers experienced at least one fault this week?", want: count, of: cm_mac, kind: faults, from: "2026-11-02"}
- {q: "What is the quantity of reboots for each pod?", want: breakdown, of: pod, kind: reboot}
- {q: "dhcp renewals on lake01a01 yesterday, how many ish", want: count, kind: dhcp_renew, rpd: "LAKE01A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "Please prepare a breakdown of yesterday's faults by event type.", want: breakdown, of: kind, kind: faults, from: "2026-11-03", to: "2026-11-04"}
- {q: "How many times the modem 06:c3:7e:79:8d:ac lost the sync?", want: count, kind: sync_loss, cm_mac: "06:c3:7e:79:8d:ac"}
- {q: "errors per cmts? 📊", want: breakdown, of: cmts, severity: [error, critical, alert, emergency]}
- {q: "For each node, how many distinct subscribers had a registration failure?", want: breakdown, of: rpd, distinct: cm_mac, kind: registration_failure}
- {q: "In how many nodes there was partial service today?", want: count, of: rpd, kind: partial_service, from: "2026-11-04"}
- {q: "gimme dhcp errors hour by hour for friday", want: breakdown, of: hour, kind: dhcp_failure, from: "2026-10-30", to: "2026-10-31"}

# Rankings
- {q: "top 5 modems for t3s this week 🏆", want: top, of: cm_mac, size: 5, kind: t3_timeout, from: "2026-11-02"}
- {q: "Could you rank our ten worst nodes over the past seven days?", want: top, of: rpd, size: 10, kind: faults, from: "2026-10-28T18:00+00:00"}
- {q: "Which is the node with the most failures of registration?", want: top, of: rpd, size: 1, kind: registration_failure}
- {q: "which md has the most issues lol", want: top, of: md_id, size: 1, kind: faults}
- {q: "On which day did we record the highest number of errors?", want: top, of: day, size: 1, severity: [error, critical, alert, emergency]}
- {q: "Give me the 3 modems with most problems in VALE03A01 please", want: top, of: cm_mac, size: 3, kind: faults, rpd: "VALE03A01"}
- {q: "partial service leaderboard by rpd, top 5", want: top, of: rpd, size: 5, kind: partial_service}
- {q: "What were the three most common types of fault in pod pg-21-2?", want: top, of: kind, size: 3, kind: faults, pod: "pg-21-2"}
- {q: "I would like the five nodes with the greatest number of subscribers affected by DHCP failures.", want: top, of: rpd, size: 5, distinct: cm_mac, kind: dhcp_failure}
- {q: "What modem is restarting the most?", want: top, of: cm_mac, size: 1, kind: reboot}

# Topology
- {q: "what rpd is 02:a4:1b:6e:9d:d1 on again", want: list, of: rpd, topology: true, cm_mac: "02:a4:1b:6e:9d:d1"}
- {q: "How many subscribers does each pod currently serve?", want: breakdown, of: pod, distinct: cm_mac, topology: true}
- {q: "Which modems are connected in the node PARK02A01?", want: list, of: cm_mac, topology: true, rpd: "PARK02A01"}
- {q: "100.64.2.165 is behind which cm?", want: list, of: cm_mac, topology: true, cpe_ip: "100.64.2.165"}
- {q: "Could you tell me which nodes are served by CMTS 02:c0:de:10:a0:00?", want: list, of: rpd, topology: true, cmts: "02:c0:de:10:a0:00"}
- {q: "To which pod belongs the router 12:b0:c4:5e:b6:9e?", want: list, of: pod, topology: true, cpe_mac: "12:b0:c4:5e:b6:9e"}
- {q: "cpe ips behind 0a:5d:92:8f:1c:b0?", want: list, of: cpe_ip, topology: true, cm_mac: "0a:5d:92:8f:1c:b0"}
- {q: "How many MAC domains do we have in pod pg-22-1?", want: count, of: md_id, topology: true, pod: "pg-22-1"}
- {q: "I am in the house of the client, the modem is 06:c3:7e:94:f1:39. In what node it is now?", want: list, of: rpd, topology: true, cm_mac: "06:c3:7e:94:f1:39"}
- {q: "which nodes r in mdid 1359282176", want: list, of: rpd, topology: true, md_id: "0x51050000"}
- {q: "Which node has the largest number of modems connected to it?", want: top, of: rpd, size: 1, distinct: cm_mac, topology: true}
- {q: "The IPv6 2001:0db8:0000:029a:0000:0000:0000:0001 is in which CMTS?", want: list, of: cmts, topology: true, cpe_ip: "2001:db8:0:29a::1"}
- {q: "how many cpes total under port01a01", want: count, of: cpe_mac, topology: true, rpd: "PORT01A01"}
- {q: "Please list all of the nodes in the MAC domain that LAKE02A01 belongs to.", want: list, of: rpd, topology: true, among: {of: md_id, topology: true, rpd: "LAKE02A01"}}

# Time
- {q: "just got on shift, show me faults from the past 2 hrs", want: logs, kind: faults, from: "2026-11-04 11:00"}
- {q: "How many faults were recorded between October 29 and November 2?", want: count, kind: faults, from: "2026-10-29", to: "2026-11-03"}
- {q: "How many T3 there were yesterday in the afternoon?", want: count, kind: t3_timeout, from: "2026-11-03 12:00", to: "2026-11-03 18:00"}
- {q: "which modems rebooted last night 😴", want: list, of: cm_mac, kind: reboot, from: "2026-11-03 18:00", to: "2026-11-04 06:00"}
- {q: "Our Denver office asks how many DHCP failures occurred between 1:00 and 2:30 a.m. Mountain Time on October 30.", want: count, kind: dhcp_failure, from: "2026-10-30T01:00-06:00", to: "2026-10-30T02:30-06:00"}
- {q: "Show the logs of LAKE02A01 of the 31 of October from 2:00 until 4:00 am", want: logs, rpd: "LAKE02A01", from: "2026-10-31 02:00", to: "2026-10-31 04:00"}
- {q: "t3 count on vale01a01 last 5d", want: count, kind: t3_timeout, rpd: "VALE01A01", from: "2026-10-30T18:00+00:00"}
- {q: "I understand Sunday was 25 hours long because of the time change. How many faults did we log on Sunday in total?", want: count, kind: faults, from: "2026-11-01", to: "2026-11-02"}
- {q: "How many sync losses yesterday between 7:00 and 9:00, Madrid time?", want: count, kind: sync_loss, from: "2026-11-03T07:00+01:00", to: "2026-11-03T09:00+01:00"}
- {q: "show me mill03a01 faults around 10:30am sunday", want: logs, kind: faults, rpd: "MILL03A01", from: "2026-11-01 10:00", to: "2026-11-01 11:00"}
- {q: "Please give me the number of reboots per node over the weekend.", want: breakdown, of: rpd, kind: reboot, from: "2026-10-31", to: "2026-11-02"}
- {q: "Since Saturday how many MDD timeouts has the node NRTH02A01?", want: count, kind: mdd_timeout, rpd: "NRTH02A01", from: "2026-10-31"}
- {q: "how many profile changes 05:00-07:00 utc on 11/1", want: count, kind: profile_change, from: "2026-11-01T05:00+00:00", to: "2026-11-01T07:00+00:00"}
- {q: "How many T4 timeouts had we seen prior to November 1?", want: count, kind: t4_timeout, to: "2026-11-01"}
- {q: "Give me the errors of PORT02A01 of the day before yesterday", want: logs, severity: [error, critical, alert, emergency], rpd: "PORT02A01", from: "2026-11-02", to: "2026-11-03"}
- {q: "faults by hour sat night pls", want: breakdown, of: hour, kind: faults, from: "2026-10-31 18:00", to: "2026-11-01 06:00"}
- {q: "Could you count the log entries from 1:00 a.m. EST to 2:00 a.m. EST on Sunday, November 1?", want: count, from: "2026-11-01T01:00-05:00", to: "2026-11-01T02:00-05:00"}
- {q: "Which nodes had T4 today in the morning?", want: list, of: rpd, kind: t4_timeout, from: "2026-11-04", to: "2026-11-04 12:00"}
- {q: "# of errors since 5pm PT yesterday", want: count, severity: [error, critical, alert, emergency], from: "2026-11-03T17:00-08:00"}

# Compound
- {q: "modems w/ >10 t3s?", want: list, of: cm_mac, having: [{kind: t3_timeout, min: 11}]}
- {q: "How many subscribers experienced both a DHCP failure and a TFTP failure on October 30?", want: count, of: cm_mac, from: "2026-10-30", to: "2026-10-31", having: [{kind: dhcp_failure, min: 1}, {kind: tftp_failure, min: 1}]}
- {q: "Which modems of WEST03A01 have T3 but they never rebooted?", want: list, of: cm_mac, rpd: "WEST03A01", having: [{kind: t3_timeout, min: 1}, {kind: reboot, max: 0}]}
- {q: "top 5 rpds by faults but skip pod pg-21-2, we already know 🙃", want: top, of: rpd, size: 5, kind: faults, not: {pod: "pg-21-2"}}
- {q: "Please compare the fault totals for LAKE01A01, LAKE02A01 and LAKE03A01 this week.", want: breakdown, of: rpd, kind: faults, rpd: ["LAKE01A01", "LAKE02A01", "LAKE03A01"], from: "2026-11-02"}
- {q: "I installed 0e:71:f4:0f:66:fc, 0e:71:f4:64:01:29 and 0e:71:f4:e7:56:90. How many faults has each one?", want: breakdown, of: cm_mac, kind: faults, cm_mac: ["0e:71:f4:0f:66:fc", "0e:71:f4:64:01:29", "0e:71:f4:e7:56:90"]}
- {q: "show reboots or t4s on vale01a01 + vale02a01", want: logs, kind: [reboot, t4_timeout], rpd: ["VALE01A01", "VALE02A01"]}
- {q: "Which nodes recorded fewer than 20 faults yesterday? I would like to recognize the teams.", want: list, of: rpd, from: "2026-11-03", to: "2026-11-04", having: [{kind: faults, max: 19}]}
- {q: "All the faults of MILL01A01 of yesterday except the sync loss, show me please", want: logs, kind: faults, not: {kind: sync_loss}, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "who rebooted 3+ times? macs pls", want: list, of: cm_mac, having: [{kind: reboot, min: 3}]}
- {q: "Setting aside MILL01A01, how many sync losses did we have on Tuesday?", want: count, kind: sync_loss, not: {rpd: "MILL01A01"}, from: "2026-11-03", to: "2026-11-04"}
- {q: "Nodes with minimum 30 failures of DHCP and also more than 30 of TFTP, which are?", want: list, of: rpd, having: [{kind: dhcp_failure, min: 30}, {kind: tftp_failure, min: 31}]}
- {q: "how many cms had a t4 but no t3s at all", want: count, of: cm_mac, having: [{kind: t4_timeout, min: 1}, {kind: t3_timeout, max: 0}]}
- {q: "How many modems on PORT02A01 had no faults whatsoever this week?", want: count, of: cm_mac, rpd: "PORT02A01", from: "2026-11-02", having: [{kind: faults, max: 0}]}
- {q: "List of modems that have between 3 and 5 MDD timeouts in MILL02A01", want: list, of: cm_mac, rpd: "MILL02A01", having: [{kind: mdd_timeout, min: 3, max: 5}]}
- {q: 'errors on nrth01a01 today minus anything containing "T3 time-out"', want: logs, severity: [error, critical, alert, emergency], rpd: "NRTH01A01", from: "2026-11-04", not: {text: "T3 time-out"}}
- {q: "Among the subscribers who lost mains power on Saturday, how many have had a fault this week?", want: count, of: cm_mac, kind: faults, from: "2026-11-02", among: {of: cm_mac, kind: battery, from: "2026-10-31", to: "2026-11-01"}}

# Messy
- {q: "yo bot hw many t3s on west03a01 tdy", want: count, kind: t3_timeout, rpd: "WEST03A01", from: "2026-11-04"}
- {q: "Hola, buenas tardes! how many reboots in the nodo LAKE03A01? gracias", want: count, kind: reboot, rpd: "LAKE03A01"}
- {q: "Apologies for the interruption; I have the regional review at 3 and my slides are not finished. Could I have this week's faults by pod? Many thanks.", want: breakdown, of: pod, kind: faults, from: "2026-11-02"}
- {q: "ugh NOC-2291 is back :skull: logs for 02a41b9b8c5c last 48h", want: logs, cm_mac: "02:a4:1b:9b:8c:5c", from: "2026-11-02 13:00"}
- {q: "wich modems have parcial service in NRTH03A01 today", want: list, of: cm_mac, kind: partial_service, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "top 3 rdps by reg failures thx", want: top, of: rpd, size: 3, kind: registration_failure}
- {q: "Regarding change request CHG0031877: how many registraton failures did pg-21-2 have on Firday?", want: count, kind: registration_failure, pod: "pg-21-2", from: "2026-10-30", to: "2026-10-31"}
- {q: "sorry for my english. the modem 0A-5D-92-90-1A-DC, how many faults it have? is for the order 450912", want: count, kind: faults, cm_mac: "0a:5d:92:90:1a:dc"}
- {q: "prob nothing but can i get warnigns on lake01a01 frm yesterday 😅", want: logs, severity: warning, rpd: "LAKE01A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "¿how many modems with sincronization loss yesterday?", want: count, of: cm_mac, kind: sync_loss, from: "2026-11-03", to: "2026-11-04"}
- {q: "brb coffee ☕ meanwhile: reboots/day on pg-21-1", want: breakdown, of: day, kind: reboot, pod: "pg-21-1"}
- {q: "Please send teh number of T4 timouts per node for Nov 3rd. Sent from my phone", want: breakdown, of: rpd, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04"}
- {q: "mac 0e71f472aacb  wat node is conected??", want: list, of: rpd, topology: true, cm_mac: "0e:71:f4:72:aa:cb"}
- {q: "ngl *MILL03A01* looks cooked, how many probs did it have this wk", want: count, kind: faults, rpd: "MILL03A01", from: "2026-11-02"}
- {q: "ticket 99120 - show erors of the modem 10.8.1.186 today porfa", want: logs, severity: [error, critical, alert, emergency], cm_ip: "10.8.1.186", from: "2026-11-04"}

# Declined or unknown
- {q: "can u just restart 0a:5d:92:b8:ff:60 for me real quick", want: decline}
- {q: "What was the total value of the service credits we issued for Tuesday's outage?", want: decline}
- {q: "What levels of power Rx and Tx has the modem 02:a4:1b:15:3d:f7 in this moment?", want: decline}
- {q: "Please move the modem 06:c3:7e:71:f3:8c to the node VALE02A01", want: decline}
- {q: "whats good for lunch near the noc 🌮", want: decline}
- {q: "Could you break down this week's faults by ZIP code?", want: decline}
- {q: "How many reboots were there among customers who called support this week?", want: decline}
- {q: "t3s on port02a01 but only while it was raining", want: decline}
- {q: "logs for 0a:5d:92:00:be:ef pls", want: unknown}
- {q: "Would you please report the number of faults on EAST01A01 this week?", want: unknown}
- {q: "In what node is the modem with IP 10.8.7.201?", want: unknown}
- {q: "how many reboots in pod pg-23-1", want: unknown}

# Threads
- - {q: "how many mdd timeouts yesterday", want: count, kind: mdd_timeout, from: "2026-11-03", to: "2026-11-04"}
  - {q: "wbu sunday", want: count, kind: mdd_timeout, from: "2026-11-01", to: "2026-11-02"}
  - {q: "oof 😬 by node?", want: breakdown, of: rpd, kind: mdd_timeout, from: "2026-11-01", to: "2026-11-02"}
  - {q: "only pg-21-2", want: breakdown, of: rpd, kind: mdd_timeout, pod: "pg-21-2", from: "2026-11-01", to: "2026-11-02"}
- - {q: "Please list the five nodes with the most faults this week.", want: top, of: rpd, size: 5, kind: faults, from: "2026-11-02"}
  - {q: "Thank you. Could you break the third one down by fault type?", want: breakdown, of: kind, kind: faults, rpd: "WEST03A01", from: "2026-11-02"}
  - {q: "And by day instead, if you would.", want: breakdown, of: day, kind: faults, rpd: "WEST03A01", from: "2026-11-02"}
  - {q: "How many subscribers does that node serve?", want: count, of: cm_mac, topology: true, rpd: "WEST03A01"}
- - {q: "The router 12:b0:c4:b5:f0:0d is behind of which modem?", want: list, of: cm_mac, topology: true, cpe_mac: "12:b0:c4:b5:f0:0d"}
  - {q: "Show me the faults of that modem", want: logs, kind: faults, cm_mac: "06:c3:7e:b5:f0:0d"}
  - {q: "Only the ones of Sunday", want: logs, kind: faults, cm_mac: "06:c3:7e:b5:f0:0d", from: "2026-11-01", to: "2026-11-02"}
  - {q: "And of Friday?", want: logs, kind: faults, cm_mac: "06:c3:7e:b5:f0:0d", from: "2026-10-30", to: "2026-10-31"}
- - {q: "3 worst modems on mill01a01?", want: top, of: cm_mac, size: 3, kind: faults, rpd: "MILL01A01"}
  - {q: "show me the faults for #2", want: logs, kind: faults, cm_mac: "0a:5d:92:e8:35:e4", rpd: "MILL01A01"}
  - {q: "whats behind it, cpe macs", want: list, of: cpe_mac, topology: true, cm_mac: "0a:5d:92:e8:35:e4"}
- - {q: "How many registration failures occurred on October 30?", want: count, kind: registration_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "How many subscribers does that represent?", want: count, of: cm_mac, kind: registration_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "And how much revenue do they bring in each month?", want: decline}
  - {q: "Understood. The same figure for October 31, then, please.", want: count, of: cm_mac, kind: registration_failure, from: "2026-10-31", to: "2026-11-01"}
- - {q: "How many T3 has the node WEST02A01 on Thursday?", want: count, kind: t3_timeout, rpd: "WEST02A01", from: "2026-10-29", to: "2026-10-30"}
  - {q: "y en WEST01A01?", want: count, kind: t3_timeout, rpd: "WEST01A01", from: "2026-10-29", to: "2026-10-30"}
  - {q: "Ok, let me see the lines please", want: logs, kind: t3_timeout, rpd: "WEST01A01", from: "2026-10-29", to: "2026-10-30"}
- - {q: "which cms rebooted today", want: list, of: cm_mac, kind: reboot, from: "2026-11-04"}
  - {q: "any of those have t3s today too? which", want: list, of: cm_mac, kind: t3_timeout, from: "2026-11-04", among: {of: cm_mac, kind: reboot, from: "2026-11-04"}}
- - {q: "Could I have the daily error counts for pod pg-22-1?", want: breakdown, of: day, severity: [error, critical, alert, emergency], pod: "pg-22-1"}
  - {q: "Please exclude WEST02A01 from those figures.", want: breakdown, of: day, severity: [error, critical, alert, emergency], pod: "pg-22-1", not: {rpd: "WEST02A01"}}
  - {q: "Now limit it to this week.", want: breakdown, of: day, severity: [error, critical, alert, emergency], pod: "pg-22-1", not: {rpd: "WEST02A01"}, from: "2026-11-02"}
  - {q: "Lovely. And the overall total?", want: count, severity: [error, critical, alert, emergency], pod: "pg-22-1", not: {rpd: "WEST02A01"}, from: "2026-11-02"}
- - {q: "Which nodes are in the pod pg-22-2?", want: list, of: rpd, topology: true, pod: "pg-22-2"}
  - {q: "How many modems has each one of them?", want: breakdown, of: rpd, distinct: cm_mac, topology: true, pod: "pg-22-2"}
  - {q: "The same but for pg-21-1", want: breakdown, of: rpd, distinct: cm_mac, topology: true, pod: "pg-21-1"}
- - {q: "logs 4 vale03a01 today", want: logs, rpd: "VALE03A01", from: "2026-11-04"}
  - {q: "way too much lol, errors only", want: logs, severity: [error, critical, alert, emergency], rpd: "VALE03A01", from: "2026-11-04"}
  - {q: "actually make it last 3 days", want: logs, severity: [error, critical, alert, emergency], rpd: "VALE03A01", from: "2026-11-01T18:00+00:00"}
  - {q: "which modem has the most of em", want: top, of: cm_mac, size: 1, severity: [error, critical, alert, emergency], rpd: "VALE03A01", from: "2026-11-01T18:00+00:00"}
  - {q: "k top 5", want: top, of: cm_mac, size: 5, severity: [error, critical, alert, emergency], rpd: "VALE03A01", from: "2026-11-01T18:00+00:00"}
- - {q: "How many subscribers have had more than 10 faults?", want: count, of: cm_mac, having: [{kind: faults, min: 11}]}
  - {q: "What if the threshold were more than 15?", want: count, of: cm_mac, having: [{kind: faults, min: 16}]}
  - {q: "Would you list them for me?", want: list, of: cm_mac, having: [{kind: faults, min: 16}]}
  - {q: "Which nodes are they on?", want: list, of: rpd, topology: true, among: {of: cm_mac, having: [{kind: faults, min: 16}]}}
- - {q: "Which node had the most T4 yesterday?", want: top, of: rpd, size: 1, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04"}
  - {q: "Show me the T4 of that node of yesterday", want: logs, kind: t4_timeout, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "Now the sync loss, no the T4", want: logs, kind: sync_loss, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
- - {q: "count of lock failures on mill02a01 over the wknd", want: count, kind: lock_loss, rpd: "MILL02A01", from: "2026-10-31", to: "2026-11-02"}
  - {q: "n partial service?", want: count, kind: partial_service, rpd: "MILL02A01", from: "2026-10-31", to: "2026-11-02"}
  - {q: "ty!! unrelated but what pod is park03a01 in", want: list, of: pod, topology: true, rpd: "PARK03A01"}
- - {q: "Please show the number of reboots for each CMTS yesterday.", want: breakdown, of: cmts, kind: reboot, from: "2026-11-03", to: "2026-11-04"}
  - {q: "My mistake, I meant for each MAC domain.", want: breakdown, of: md_id, kind: reboot, from: "2026-11-03", to: "2026-11-04"}
  - {q: "Could you extend that to everything since October 30?", want: breakdown, of: md_id, kind: reboot, from: "2026-10-30"}
- - {q: "How many faults has 0a:5d:92:07:c1:ad?", want: count, kind: faults, cm_mac: "0a:5d:92:07:c1:ad"}
  - {q: "And how many of these are T3?", want: count, kind: t3_timeout, cm_mac: "0a:5d:92:07:c1:ad"}
  - {q: "Now for this other one: 0e:71:f4:5e:b6:9e", want: count, kind: t3_timeout, cm_mac: "0e:71:f4:5e:b6:9e"}
  - {q: "What IP has this modem?", want: list, of: cm_ip, topology: true, cm_mac: "0e:71:f4:5e:b6:9e"}
- - {q: "top 4 nodes for dhcp fails", want: top, of: rpd, size: 4, kind: dhcp_failure}
  - {q: "do tftp now", want: top, of: rpd, size: 4, kind: tftp_failure}
  - {q: "hm which modems on the 3rd one had em", want: list, of: cm_mac, kind: tftp_failure, rpd: "PARK03A01"}
