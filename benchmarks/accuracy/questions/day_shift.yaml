# Model-written. Voices: a NOC engineer, a customer-care agent who adds chatter, and a manager who writes full sentences.

# Log look-ups
- {q: "pull the logs for 0e:71:f4:1b:07:7b", want: logs, cm_mac: "0e:71:f4:1b:07:7b"}
- {q: "Hi team, ticket 4471902, customer has called 3 times. Can I get the error logs for modem 0e:71:f4:96:3d:28 please?", want: logs, cm_mac: "0e:71:f4:96:3d:28", severity: [error, critical, alert, emergency]}
- {q: "show T4 timeouts on MILL01A01", want: logs, kind: t4_timeout, rpd: "MILL01A01"}
- {q: "Please show me all of the critical events that were logged on node WEST02A01.", want: logs, severity: [critical, alert, emergency], rpd: "WEST02A01"}
- {q: "logs containing \"unknown service class\" on pg-21-2", want: logs, text: "unknown service class", pod: "pg-21-2"}
- {q: "good morning! what do we have in the logs for 10.8.1.26? that's the modem IP on the account", want: logs, cm_ip: "10.8.1.26"}
- {q: "warnings and above for 0e71.f4f9.92b7", want: logs, cm_mac: "0e:71:f4:f9:92:b7", severity: [warning, error, critical, alert, emergency]}
- {q: "I would like to see the log entries for modems going on battery in LAKE02A01.", want: logs, kind: battery, rpd: "LAKE02A01"}
- {q: "give me the partial service events in mac domain 0x51030000", want: logs, kind: partial_service, md_id: "0x51030000"}
- {q: "Hey, I have a customer on the line, router MAC is 12:b0:c4:e9:50:07. Could you pull up the log lines for that router? Thanks!", want: logs, cpe_mac: "12:b0:c4:e9:50:07"}
- {q: "grep \"RCS Partial\" on MILL02A01", want: logs, text: "RCS Partial", rpd: "MILL02A01"}
- {q: "Case #88213 - need the reboot history for 0E:71:F4:1B:07:7B so I can paste it in the notes", want: logs, kind: reboot, cm_mac: "0e:71:f4:1b:07:7b"}
- {q: "dump the TFTP errors for PARK03A01", want: logs, kind: tftp_failure, rpd: "PARK03A01"}

# Counts and breakdowns
- {q: "how many T3s on NRTH03A01?", want: count, kind: t3_timeout, rpd: "NRTH03A01"}
- {q: "How many different modems have experienced a DHCP failure?", want: count, of: cm_mac, kind: dhcp_failure}
- {q: "fault count per pod", want: breakdown, of: pod, kind: faults}
- {q: "Hello! Quick one for ticket 550318: how many times has 0e:71:f4:47:ef:a4 restarted?", want: count, kind: reboot, cm_mac: "0e:71:f4:47:ef:a4"}
- {q: "Could you give me a day-by-day count of T4 timeouts across the network?", want: breakdown, of: day, kind: t4_timeout}
- {q: "break down the faults on MILL03A01 by type", want: breakdown, of: kind, kind: faults, rpd: "MILL03A01"}
- {q: "event counts by severity for WEST03A01", want: breakdown, of: severity, rpd: "WEST03A01"}
- {q: "How many nodes have reported at least one TFTP failure?", want: count, of: rpd, kind: tftp_failure}
- {q: "hi, customer says the internet keeps cutting out and they work from home. how many T3 timeouts does 0e:71:f4:91:2a:a4 have?", want: count, kind: t3_timeout, cm_mac: "0e:71:f4:91:2a:a4"}
- {q: "T3s per hour on NRTH03A01 today", want: breakdown, of: hour, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "For the operations review, I need the total number of registration failures on each CMTS.", want: breakdown, of: cmts, kind: registration_failure}
- {q: "number of errors on cmts 02:c0:de:10:a0:01", want: count, severity: [error, critical, alert, emergency], cmts: "02:c0:de:10:a0:01"}
- {q: "How many subscribers went into partial service on each node?", want: breakdown, of: rpd, distinct: cm_mac, kind: partial_service}

# Rankings
- {q: "top 5 modems by T3 timeouts", want: top, of: cm_mac, size: 5, kind: t3_timeout}
- {q: "Which node has had the most problems?", want: top, of: rpd, size: 1, kind: faults}
- {q: "worst modems on MILL01A01", want: top, of: cm_mac, size: 10, kind: faults, rpd: "MILL01A01"}
- {q: "Please rank the top three MAC domains by the number of lock failures.", want: top, of: md_id, size: 3, kind: lock_loss}
- {q: "Hi all, we're getting a lot of calls this morning. Which 5 nodes have the most issues today?", want: top, of: rpd, size: 5, kind: faults, from: "2026-11-04"}
- {q: "which pod has the most DHCP failures", want: top, of: pod, size: 1, kind: dhcp_failure}
- {q: "Which five nodes had the largest number of distinct modems losing sync?", want: top, of: rpd, size: 5, distinct: cm_mac, kind: sync_loss}
- {q: "top 3 fault types on pg-22-1", want: top, of: kind, size: 3, kind: faults, pod: "pg-22-1"}
- {q: "On which day did we see the most MDD timeouts?", want: top, of: day, size: 1, kind: mdd_timeout}

# Topology
- {q: "which RPD is 02:a4:1b:15:3d:f7 on?", want: list, of: rpd, topology: true, cm_mac: "02:a4:1b:15:3d:f7"}
- {q: "list the modems on PARK02A01", want: list, of: cm_mac, topology: true, rpd: "PARK02A01"}
- {q: "Hi there, the customer could only read me the sticker on their router, 12:b0:c4:6e:9d:d1. Which modem is that behind?", want: list, of: cm_mac, topology: true, cpe_mac: "12:b0:c4:6e:9d:d1"}
- {q: "How many modems are currently served by node VALE03A01?", want: count, of: cm_mac, topology: true, rpd: "VALE03A01"}
- {q: "what RPDs hang off md 0x51020000", want: list, of: rpd, topology: true, md_id: "0x51020000"}
- {q: "Ticket 7730145, all I've got is the customer IP 100.64.2.120. What node are they on?", want: list, of: rpd, topology: true, cpe_ip: "100.64.2.120"}
- {q: "CPEs behind 06:c3:7e:b5:8a:39", want: list, of: cpe_mac, topology: true, cm_mac: "06:c3:7e:b5:8a:39"}
- {q: "Which CMTS is responsible for node PORT01A01?", want: list, of: cmts, topology: true, rpd: "PORT01A01"}
- {q: "what pod is cpe 2001:db8:0:29c::1 homed to", want: list, of: pod, topology: true, cpe_ip: "2001:db8:0:29c::1"}
- {q: "Could you tell me how many modems we have in each pod?", want: breakdown, of: pod, distinct: cm_mac, topology: true}
- {q: "hey! billing has 06:c3:7e:94:f1:39 on one node and the tech says another. which node is it on right now?", want: list, of: rpd, topology: true, cm_mac: "06:c3:7e:94:f1:39"}
- {q: "how many modems are on the same node as 0a:5d:92:33:a4:57, including it?", want: count, of: cm_mac, topology: true, among: {of: rpd, topology: true, cm_mac: "0a:5d:92:33:a4:57"}}
- {q: "Sorry to bother you, what's the modem IP for 0e:71:f4:8c:ac:b7?", want: list, of: cm_ip, topology: true, cm_mac: "0e:71:f4:8c:ac:b7"}
- {q: "count T3s today on the node that 06:c3:7e:e2:11:c0 is on", want: count, kind: t3_timeout, from: "2026-11-04", among: {of: rpd, topology: true, cm_mac: "06:c3:7e:e2:11:c0"}}

# Time phrases
- {q: "how many T3s in the last 6 hours", want: count, kind: t3_timeout, from: "2026-11-04T07:00"}
- {q: "How many faults did we record over the weekend?", want: count, kind: faults, from: "2026-10-31", to: "2026-11-02"}
- {q: "Hi, customer says it dropped Monday morning while they were in a meeting. Can you show me the errors for 0e:71:f4:1b:07:7b for Monday morning?", want: logs, cm_mac: "0e:71:f4:1b:07:7b", severity: [error, critical, alert, emergency], from: "2026-11-02", to: "2026-11-02T12:00"}
- {q: "sync losses on MILL01A01 between 1am and 3am yesterday", want: logs, kind: sync_loss, rpd: "MILL01A01", from: "2026-11-03T01:00", to: "2026-11-03T03:00"}
- {q: "How many modems had T3 timeouts overnight?", want: count, of: cm_mac, kind: t3_timeout, from: "2026-11-03T18:00", to: "2026-11-04T06:00"}
- {q: "show faults on NRTH03A01 around 3:30am", want: logs, kind: faults, rpd: "NRTH03A01", from: "2026-11-04T03:00", to: "2026-11-04T04:00"}
- {q: "count DHCP failures between 07:00 and 09:00 UTC on Oct 30", want: count, kind: dhcp_failure, from: "2026-10-30T07:00+00:00", to: "2026-10-30T09:00+00:00"}
- {q: "Please tell me how many reboots there have been since Friday.", want: count, kind: reboot, from: "2026-10-30"}
- {q: "hello, has 0a:5d:92:b8:ff:60 had any problems recently? please send the lines, customer is on hold", want: logs, kind: faults, cm_mac: "0a:5d:92:b8:ff:60", from: "2026-11-03T13:00"}
- {q: "how many profile changes on Sunday between midnight and 3am", want: count, kind: profile_change, from: "2026-11-01T00:00-04:00", to: "2026-11-01T03:00-05:00"}
- {q: "How many T4 timeouts were logged before November 1?", want: count, kind: t4_timeout, to: "2026-11-01"}
- {q: "MDD timeout count for the past 4 days", want: count, kind: mdd_timeout, from: "2026-10-31T14:00-04:00"}
- {q: "Which modems rebooted yesterday afternoon?", want: list, of: cm_mac, kind: reboot, from: "2026-11-03T12:00", to: "2026-11-03T18:00"}
- {q: "Hi! Caller says the lights went out on Friday night. Which modems on LAKE02A01 went on battery Friday night?", want: list, of: cm_mac, kind: battery, rpd: "LAKE02A01", from: "2026-10-30T18:00", to: "2026-10-31T06:00"}
- {q: "errors in the last 45 min", want: logs, severity: [error, critical, alert, emergency], from: "2026-11-04T12:15"}
- {q: "Our vendor in California is asking how many T3 timeouts we had between 12am and 1am Pacific today.", want: count, kind: t3_timeout, from: "2026-11-04T00:00-08:00", to: "2026-11-04T01:00-08:00"}
- {q: "How many registration failures occurred between October 29 and October 31?", want: count, kind: registration_failure, from: "2026-10-29", to: "2026-11-01"}
- {q: "faults by hour on 11/1", want: breakdown, of: hour, kind: faults, from: "2026-11-01", to: "2026-11-02"}
- {q: "how many criticals since 9:30 this morning", want: count, severity: [critical, alert, emergency], from: "2026-11-04T09:30"}
- {q: "What were the three worst nodes this week?", want: top, of: rpd, size: 3, kind: faults, from: "2026-11-02"}

# Compound
- {q: "modems with more than 8 T3s today", want: list, of: cm_mac, from: "2026-11-04", having: [{kind: t3_timeout, min: 9}]}
- {q: "Which modems had both a T4 timeout and a sync loss yesterday?", want: list, of: cm_mac, from: "2026-11-03", to: "2026-11-04", having: [{kind: t4_timeout, min: 1}, {kind: sync_loss, min: 1}]}
- {q: "modems on WEST02A01 that had T3s but never went into partial service", want: list, of: cm_mac, rpd: "WEST02A01", having: [{kind: t3_timeout, min: 1}, {kind: partial_service, max: 0}]}
- {q: "How many T3 timeouts were there today if we leave out NRTH03A01?", want: count, kind: t3_timeout, from: "2026-11-04", not: {rpd: "NRTH03A01"}}
- {q: "Hi, two neighbors called in on tickets 61120 and 61127. Can I see the errors for 0e:71:f4:96:3d:28 and 0e:71:f4:2e:23:d6 from today?", want: logs, severity: [error, critical, alert, emergency], cm_mac: ["0e:71:f4:96:3d:28", "0e:71:f4:2e:23:d6"], from: "2026-11-04"}
- {q: "total DHCP and TFTP failures on PARK01A01, PARK02A01 and PARK03A01 on Friday", want: count, kind: [dhcp_failure, tftp_failure], rpd: ["PARK01A01", "PARK02A01", "PARK03A01"], from: "2026-10-30", to: "2026-10-31"}
- {q: "Please list the nodes that have had at least 20 partial service events.", want: list, of: rpd, having: [{kind: partial_service, min: 20}]}
- {q: "faults on NRTH03A01 today except T3s", want: logs, kind: faults, rpd: "NRTH03A01", from: "2026-11-04", not: {kind: t3_timeout}}
- {q: "How many subscribers have rebooted two or more times?", want: count, of: cm_mac, having: [{kind: reboot, min: 2}]}
- {q: "top 5 RPDs by faults, excluding pod pg-21-2", want: top, of: rpd, size: 5, kind: faults, not: {pod: "pg-21-2"}}
- {q: "Are there any modems on VALE02A01 that have never had a T3 timeout? Please list them.", want: list, of: cm_mac, rpd: "VALE02A01", having: [{kind: t3_timeout, max: 0}]}
- {q: "CMs with 5+ T3s and at least one T4", want: list, of: cm_mac, having: [{kind: t3_timeout, min: 5}, {kind: t4_timeout, min: 1}]}
- {q: "hey, for the callback list: which modems on MILL01A01 lost sync more than twice yesterday? thank you!!", want: list, of: cm_mac, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04", having: [{kind: sync_loss, min: 3}]}
- {q: "logs for 06:c3:7e:b5:f0:0d without the profile changes and DHCP renewals", want: logs, cm_mac: "06:c3:7e:b5:f0:0d", not: {kind: [profile_change, dhcp_renew]}}
- {q: "Which nodes had T3 timeouts but no reboots yesterday?", want: list, of: rpd, from: "2026-11-03", to: "2026-11-04", having: [{kind: t3_timeout, min: 1}, {kind: reboot, max: 0}]}
- {q: "how many T3s on WEST03A01 on Monday, not counting 0e:71:f4:1b:07:7b", want: count, kind: t3_timeout, rpd: "WEST03A01", from: "2026-11-02", to: "2026-11-03", not: {cm_mac: "0e:71:f4:1b:07:7b"}}
- {q: "How many modems in pod pg-21-2 had a DHCP failure, a TFTP failure and a registration failure, all three, on October 30?", want: count, of: cm_mac, pod: "pg-21-2", from: "2026-10-30", to: "2026-10-31", having: [{kind: dhcp_failure, min: 1}, {kind: tftp_failure, min: 1}, {kind: registration_failure, min: 1}]}

# Messy
- {q: "hiya :wave: cust is super upset, 3rd call this week!! mac is 06C37E798DAC, can u show me yesterdays errors", want: logs, cm_mac: "06:c3:7e:79:8d:ac", severity: [error, critical, alert, emergency], from: "2026-11-03", to: "2026-11-04"}
- {q: "how mnay t3 timouts on nrth03a01 today", want: count, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "INC0048213 // acct 8347-1002-55 // modem 0A-5D-92-61-0F-77 // need dhcp failure logs pls", want: logs, kind: dhcp_failure, cm_mac: "0a:5d:92:61:0f:77"}
- {q: "`0e:71:f4:91:73:11` logs from sunday", want: logs, cm_mac: "0e:71:f4:91:73:11", from: "2026-11-01", to: "2026-11-02"}
- {q: "WHICH NODE IS 02A4.1B2B.0819 ON", want: list, of: rpd, topology: true, cm_mac: "02:a4:1b:2b:08:19"}
- {q: "Good afternoon,\nI am putting together the slides for leadership.\nHow many modems lost sync yesterday?\nMany thanks.", want: count, of: cm_mac, kind: sync_loss, from: "2026-11-03", to: "2026-11-04"}
- {q: "ok so uh, mill01a01, t4s, how many did we end up with yesterday", want: count, kind: t4_timeout, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "rpd=LAKE03A01 severity=warning last 48h", want: logs, rpd: "LAKE03A01", severity: warning, from: "2026-11-02T13:00"}
- {q: "Morning! Hope you're well. Customer already swapped the coax and power cycled twice, no luck. CM MAC: 0e:71:f4:2e:23:d6. How many T3's today?", want: count, kind: t3_timeout, cm_mac: "0e:71:f4:2e:23:d6", from: "2026-11-04"}
- {q: "top10 noisiest modems for T3s, last 24hrs thx", want: top, of: cm_mac, size: 10, kind: t3_timeout, from: "2026-11-03T13:00"}
- {q: "can you get me the regsitration rejects for *PARK01A01*", want: logs, kind: registration_failure, rpd: "PARK01A01"}
- {q: "# of lock failures on mdid 1359151104", want: count, kind: lock_loss, md_id: "0x51030000"}
- {q: "sorry, new here! how many customers couldn't get an IP address on friday? my supervisor wants it for ticket 90412", want: count, of: cm_mac, kind: dhcp_failure, from: "2026-10-30", to: "2026-10-31"}
- {q: "show me lines with “docsDevResetNow” from today", want: logs, text: "docsDevResetNow", from: "2026-11-04"}
- {q: "reboots on west03a01 on monday, sorry I mean tuesday", want: logs, kind: reboot, rpd: "WEST03A01", from: "2026-11-03", to: "2026-11-04"}

# Declined or unknown
- {q: "Hi, customer is still offline, can you reboot 0e:71:f4:1b:07:7b for me please?", want: decline}
- {q: "what's the current downstream SNR on 0a:5d:92:e9:50:07", want: decline}
- {q: "How much will we owe in bill credits to the customers on MILL01A01?", want: decline}
- {q: "ticket 30981: is the account for modem 02:a4:1b:6e:9d:d1 past due?", want: decline}
- {q: "Please schedule a technician to visit node NRTH03A01 tomorrow morning.", want: decline}
- {q: "push a new config file to every modem on PARK02A01", want: decline}
- {q: "What was our average call handling time last week?", want: decline}
- {q: "anyone know a good lunch place near the office?", want: decline}
- {q: "logs for 0e:71:f4:1b:07:7c", want: unknown}
- {q: "How many faults were there on node NRTH09A01 yesterday?", want: unknown}
- {q: "Hello, the customer read me this MAC over the phone: 44:d4:54:a1:90:3e. Which node is it on?", want: unknown}
- {q: "T3 count on pod pg-23-1", want: unknown}

# Threads
- - {q: "how many sync losses on MILL01A01 yesterday?", want: count, kind: sync_loss, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "and on VALE01A01?", want: count, kind: sync_loss, rpd: "VALE01A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "what about T3s", want: count, kind: t3_timeout, rpd: "VALE01A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "show me the lines", want: logs, kind: t3_timeout, rpd: "VALE01A01", from: "2026-11-03", to: "2026-11-04"}
- - {q: "Hi, ticket 118204, can I get the logs for 06:c3:7e:79:8d:ac?", want: logs, cm_mac: "06:c3:7e:79:8d:ac"}
  - {q: "oh wow that's a lot, just the errors please", want: logs, cm_mac: "06:c3:7e:79:8d:ac", severity: [error, critical, alert, emergency]}
  - {q: "thanks! and only from yesterday?", want: logs, cm_mac: "06:c3:7e:79:8d:ac", severity: [error, critical, alert, emergency], from: "2026-11-03", to: "2026-11-04"}
  - {q: "which node is that modem on?", want: list, of: rpd, topology: true, cm_mac: "06:c3:7e:79:8d:ac"}
- - {q: "Which five nodes have had the most faults?", want: top, of: rpd, size: 5, kind: faults}
  - {q: "Could you limit that to this week?", want: top, of: rpd, size: 5, kind: faults, from: "2026-11-02"}
  - {q: "Please show me the log lines for the second one.", want: logs, kind: faults, rpd: "MILL01A01", from: "2026-11-02"}
- - {q: "which modem had the most T3s on Monday", want: top, of: cm_mac, size: 1, kind: t3_timeout, from: "2026-11-02", to: "2026-11-03"}
  - {q: "what RPD is it on", want: list, of: rpd, topology: true, cm_mac: "0e:71:f4:1b:07:7b"}
  - {q: "how many modems are on that RPD", want: count, of: cm_mac, topology: true, rpd: "WEST03A01"}
- - {q: "How many DHCP failures were there on Friday?", want: count, kind: dhcp_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "Please break that down by node.", want: breakdown, of: rpd, kind: dhcp_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "Now do the same for TFTP failures.", want: breakdown, of: rpd, kind: tftp_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "And by pod instead?", want: breakdown, of: pod, kind: tftp_failure, from: "2026-10-30", to: "2026-10-31"}
- - {q: "hello! which modem has customer IP 100.64.0.114 behind it?", want: list, of: cm_mac, topology: true, cpe_ip: "100.64.0.114"}
  - {q: "perfect, can you show me its T3 timeouts?", want: logs, kind: t3_timeout, cm_mac: "0e:71:f4:2e:23:d6"}
  - {q: "could you reset it for them?", want: decline}
  - {q: "ok no worries. just today's then", want: logs, kind: t3_timeout, cm_mac: "0e:71:f4:2e:23:d6", from: "2026-11-04"}
- - {q: "modems with at least 10 T3s", want: list, of: cm_mac, having: [{kind: t3_timeout, min: 10}]}
  - {q: "make it 12", want: list, of: cm_mac, having: [{kind: t3_timeout, min: 12}]}
  - {q: "which RPDs are those on?", want: list, of: rpd, topology: true, among: {of: cm_mac, having: [{kind: t3_timeout, min: 12}]}}
- - {q: "top 3 RPDs by T3s", want: top, of: rpd, size: 3, kind: t3_timeout}
  - {q: "drop NRTH03A01", want: top, of: rpd, size: 3, kind: t3_timeout, not: {rpd: "NRTH03A01"}}
  - {q: "top 5 instead", want: top, of: rpd, size: 5, kind: t3_timeout, not: {rpd: "NRTH03A01"}}
  - {q: "last 72h only", want: top, of: rpd, size: 5, kind: t3_timeout, not: {rpd: "NRTH03A01"}, from: "2026-11-01T13:00"}
- - {q: "How many modems had a T4 timeout yesterday?", want: count, of: cm_mac, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04"}
  - {q: "Which ones were they?", want: list, of: cm_mac, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04"}
  - {q: "I am only interested in the ones on MILL01A01.", want: list, of: cm_mac, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04", rpd: "MILL01A01"}
- - {q: "show warnings on MILL03A01 on Sunday", want: logs, severity: warning, rpd: "MILL03A01", from: "2026-11-01", to: "2026-11-02"}
  - {q: "how many modems is that", want: count, of: cm_mac, severity: warning, rpd: "MILL03A01", from: "2026-11-01", to: "2026-11-02"}
  - {q: "same for MILL02A01", want: count, of: cm_mac, severity: warning, rpd: "MILL02A01", from: "2026-11-01", to: "2026-11-02"}
  - {q: "how many reboots did we have across the network today?", want: count, kind: reboot, from: "2026-11-04"}
- - {q: "Hi again, what node is 0a:5d:92:39:cc:0d on?", want: list, of: rpd, topology: true, cm_mac: "0a:5d:92:39:cc:0d"}
  - {q: "and 06:c3:7e:71:f3:8c? it's for a different caller", want: list, of: rpd, topology: true, cm_mac: "06:c3:7e:71:f3:8c"}
  - {q: "great, how many faults on that node yesterday?", want: count, kind: faults, rpd: "VALE01A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "could you split that up by type for me? :pray:", want: breakdown, of: kind, kind: faults, rpd: "VALE01A01", from: "2026-11-03", to: "2026-11-04"}
- - {q: "Which nodes belong to pod pg-22-1?", want: list, of: rpd, topology: true, pod: "pg-22-1"}
  - {q: "Which of those had the most T3 timeouts?", want: top, of: rpd, size: 1, kind: t3_timeout, among: {of: rpd, topology: true, pod: "pg-22-1"}}
  - {q: "How many modems does that node serve?", want: count, of: cm_mac, topology: true, rpd: "WEST02A01"}
- - {q: "count partial service events today", want: count, kind: partial_service, from: "2026-11-04"}
  - {q: "yesterday?", want: count, kind: partial_service, from: "2026-11-03", to: "2026-11-04"}
  - {q: "Sunday?", want: count, kind: partial_service, from: "2026-11-01", to: "2026-11-02"}
  - {q: "split by mac domain", want: breakdown, of: md_id, kind: partial_service, from: "2026-11-01", to: "2026-11-02"}
  - {q: "only pg-21-2", want: breakdown, of: md_id, kind: partial_service, from: "2026-11-01", to: "2026-11-02", pod: "pg-21-2"}
- - {q: "worst 2 modems today", want: top, of: cm_mac, size: 2, kind: faults, from: "2026-11-04"}
  - {q: "show the lines for #2", want: logs, kind: faults, cm_mac: "02:a4:1b:83:93:10", from: "2026-11-04"}
  - {q: "what CPEs are behind it?", want: list, of: cpe_mac, topology: true, cm_mac: "02:a4:1b:83:93:10"}
- - {q: "Which modems had both lock failures and partial service on Sunday?", want: list, of: cm_mac, from: "2026-11-01", to: "2026-11-02", having: [{kind: lock_loss, min: 1}, {kind: partial_service, min: 1}]}
  - {q: "Please restrict that to node MILL02A01.", want: list, of: cm_mac, from: "2026-11-01", to: "2026-11-02", rpd: "MILL02A01", having: [{kind: lock_loss, min: 1}, {kind: partial_service, min: 1}]}
  - {q: "How many is that in total?", want: count, of: cm_mac, from: "2026-11-01", to: "2026-11-02", rpd: "MILL02A01", having: [{kind: lock_loss, min: 1}, {kind: partial_service, min: 1}]}
- - {q: "What are the top three nodes for MDD timeouts over the weekend?", want: top, of: rpd, size: 3, kind: mdd_timeout, from: "2026-10-31", to: "2026-11-02"}
  - {q: "How does that look for yesterday?", want: top, of: rpd, size: 3, kind: mdd_timeout, from: "2026-11-03", to: "2026-11-04"}
  - {q: "Can you rank modems rather than nodes?", want: top, of: cm_mac, size: 3, kind: mdd_timeout, from: "2026-11-03", to: "2026-11-04"}
