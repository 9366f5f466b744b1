# Model-written. Voices: a stressed incident commander, a tier-2 support agent with a customer on the line, an RF engineer using plant jargon.

# Log look-ups
- {q: "NRTH03A01 errors, last 12 hours. Now please", want: logs, rpd: "NRTH03A01", severity: [error, critical, alert, emergency], from: "2026-11-04 01:00"}
- {q: "I have a customer on the line, can you pull up the logs for 0e:71:f4:96:3d:28?", want: logs, cm_mac: "0e:71:f4:96:3d:28"}
- {q: "Dump the T4 lines off MILL01A01", want: logs, kind: t4_timeout, rpd: "MILL01A01"}
- {q: "need every critical from pg-21-1 today", want: logs, severity: [critical, alert, emergency], pod: "pg-21-1", from: "2026-11-04"}
- {q: "Sticker on her modem says 06C37EE211C0. What's in the log for it today?", want: logs, cm_mac: "06:c3:7e:e2:11:c0", from: "2026-11-04"}
- {q: "Let me see the FEC lock failures on MAC domain 0x51030000", want: logs, kind: lock_loss, md_id: "0x51030000"}
- {q: 'Pull lines containing "TCS Partial Service" for node NRTH03A01', want: logs, text: "TCS Partial Service", rpd: "NRTH03A01"}
- {q: "Anything logged for the customer's router, 12:b0:c4:07:c1:ad?", want: logs, cpe_mac: "12:b0:c4:07:c1:ad"}
- {q: "warnings and up on LAKE02A01. raw logs", want: logs, severity: [warning, error, critical, alert, emergency], rpd: "LAKE02A01"}
- {q: "Can I see the reboot entries for 0e71.f41b.077b so I can paste them in the case notes?", want: logs, kind: reboot, cm_mac: "0e:71:f4:1b:07:7b"}
- {q: 'grep "Unicast Maintenance Ranging" on WEST02A01', want: logs, text: "Unicast Maintenance Ranging", rpd: "WEST02A01"}
- {q: "Show me the fault logs for the modem at 10.8.1.79", want: logs, kind: faults, cm_ip: "10.8.1.79"}
- {q: "get me the registration rejects on PARK03A01", want: logs, kind: registration_failure, rpd: "PARK03A01"}

# Counts and breakdowns
- {q: "How many modems hit by T3s on NRTH03A01 today", want: count, of: cm_mac, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "fault count per pod, today", want: breakdown, of: pod, kind: faults, from: "2026-11-04"}
- {q: "How many times has 0e:71:f4:1b:07:7b restarted? He says it's constant.", want: count, kind: reboot, cm_mac: "0e:71:f4:1b:07:7b"}
- {q: "Give me an hourly tally of T3s on NRTH03A01 for today", want: breakdown, of: hour, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "number of subs that went on battery", want: count, of: cm_mac, kind: battery}
- {q: "Split the lost-MDD events in 0x51030000 out by node", want: breakdown, of: rpd, kind: mdd_timeout, md_id: "0x51030000"}
- {q: "What types of problems has 06:c3:7e:79:8d:ac had, and how many of each?", want: breakdown, of: kind, kind: faults, cm_mac: "06:c3:7e:79:8d:ac"}
- {q: "total errors today. just the number", want: count, severity: [error, critical, alert, emergency], from: "2026-11-04"}
- {q: "How many OFDMA profile changes has WEST02A01 racked up?", want: count, kind: profile_change, rpd: "WEST02A01"}
- {q: "how many nodes are showing T4s today?", want: count, of: rpd, kind: t4_timeout, from: "2026-11-04"}
- {q: "Could you give me a day-by-day count of faults for 0e:71:f4:91:2a:a4? Customer wants a credit.", want: breakdown, of: day, kind: faults, cm_mac: "0e:71:f4:91:2a:a4"}
- {q: "Distinct CMs dropping into partial mode, per MAC domain", want: breakdown, of: md_id, distinct: cm_mac, kind: partial_service}
- {q: "MILL01A01 yesterday, counts by severity", want: breakdown, of: severity, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}

# Rankings
- {q: "worst node today. go", want: top, of: rpd, size: 1, kind: faults, from: "2026-11-04"}
- {q: "Top 5 T3 offenders among the modems on WEST02A01", want: top, of: cm_mac, size: 5, kind: t3_timeout, rpd: "WEST02A01"}
- {q: "Which modem on MILL01A01 has had the most trouble?", want: top, of: cm_mac, size: 1, kind: faults, rpd: "MILL01A01"}
- {q: "I have 3 trucks. Give me the 3 worst nodes in the last 48 hours", want: top, of: rpd, size: 3, kind: faults, from: "2026-11-02 13:00"}
- {q: "Rank the MAC domains by QAM lock failures, top 3", want: top, of: md_id, size: 3, kind: lock_loss}
- {q: "which pod is throwing the most DHCP failures", want: top, of: pod, size: 1, kind: dhcp_failure}
- {q: "Top five RPDs by number of modems that lost sync", want: top, of: rpd, size: 5, distinct: cm_mac, kind: sync_loss}
- {q: "Which subscribers have rebooted the most? Top 4 is enough.", want: top, of: cm_mac, size: 4, kind: reboot}
- {q: "Which hour today had the most T3s?", want: top, of: hour, size: 1, kind: t3_timeout, from: "2026-11-04"}
- {q: "worst modems on pg-22-1", want: top, of: cm_mac, kind: faults, pod: "pg-22-1"}

# Topology
- {q: "What node does 0a:5d:92:e9:50:07 hang off?", want: list, of: rpd, topology: true, cm_mac: "0a:5d:92:e9:50:07"}
- {q: "how many subs on MILL01A01?? need it for the exec update", want: count, of: cm_mac, topology: true, rpd: "MILL01A01"}
- {q: "All I have is the customer's IP, 100.64.1.15. Which modem is that behind?", want: list, of: cm_mac, topology: true, cpe_ip: "100.64.1.15"}
- {q: "Which RPDs are homed to MD 0x51040000?", want: list, of: rpd, topology: true, md_id: "0x51040000"}
- {q: "NRTH03A01 is on which CCAP", want: list, of: cmts, topology: true, rpd: "NRTH03A01"}
- {q: "What devices are sitting behind 06:c3:7e:b5:8a:39?", want: list, of: cpe_mac, topology: true, cm_mac: "06:c3:7e:b5:8a:39"}
- {q: "Her router MAC is 12-B0-C4-39-CC-0D, which fiber node serves her?", want: list, of: rpd, topology: true, cpe_mac: "12:b0:c4:39:cc:0d"}
- {q: "Nodes under pg-21-2. List.", want: list, of: rpd, topology: true, pod: "pg-21-2"}
- {q: "Modem count per node on CMTS 02:c0:de:10:a0:01", want: breakdown, of: rpd, distinct: cm_mac, topology: true, cmts: "02:c0:de:10:a0:01"}
- {q: "Where is 02:a4:1b:61:2d:8d homed now, which RPD?", want: list, of: rpd, topology: true, cm_mac: "02:a4:1b:61:2d:8d"}
- {q: "I need the management IP of modem 02:a4:1b:2b:08:19", want: list, of: cm_ip, topology: true, cm_mac: "02:a4:1b:2b:08:19"}
- {q: "Which MAC domain is 2001:db8:0:146::1 in?", want: list, of: md_id, topology: true, cpe_ip: "2001:db8:0:146::1"}
- {q: "How many modems are on the same node as 0e:71:f4:2e:23:d6, counting that one?", want: count, of: cm_mac, topology: true, among: {of: rpd, topology: true, cm_mac: "0e:71:f4:2e:23:d6"}}
- {q: "Customer IP is 100.64.0.106. How many T3s has their modem had?", want: count, kind: t3_timeout, cm_mac: "06:c3:7e:e2:11:c0"}

# Time
- {q: "faults in the last 30 min, how many", want: count, kind: faults, from: "2026-11-04 12:30"}
- {q: "T3 count on NRTH03A01 between 03:00 and 04:30 this morning", want: count, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04 03:00", to: "2026-11-04 04:30"}
- {q: "Customer says it dropped around 8:15 Monday morning. Show me the logs for 0e:71:f4:1b:07:7b around then.", want: logs, cm_mac: "0e:71:f4:1b:07:7b", from: "2026-11-02 07:45", to: "2026-11-02 08:45"}
- {q: "Which modems went into partial service overnight?", want: list, of: cm_mac, kind: partial_service, from: "2026-11-03 18:00", to: "2026-11-04 06:00"}
- {q: "Vendor wants it in UTC. Sync loss count on MILL01A01, Nov 3 06:00 to 07:30 UTC", want: count, kind: sync_loss, rpd: "MILL01A01", from: "2026-11-03T06:00+00:00", to: "2026-11-03T07:30+00:00"}
- {q: "Lock failures per node on Sunday morning", want: breakdown, of: rpd, kind: lock_loss, from: "2026-11-01", to: "2026-11-01 12:00"}
- {q: "any reboots since 9am? show me", want: logs, kind: reboot, from: "2026-11-04 09:00"}
- {q: "How many modems lost mains power on Friday night?", want: count, of: cm_mac, kind: battery, from: "2026-10-30 18:00", to: "2026-10-31 06:00"}
- {q: "Has 0e:71:f4:f9:92:b7 had any issues lately? Show me what you have.", want: logs, kind: faults, cm_mac: "0e:71:f4:f9:92:b7", from: "2026-11-03 13:00"}
- {q: "How many T3s plant-wide from midnight to 3am on Nov 1, the night the clocks went back?", want: count, kind: t3_timeout, from: "2026-11-01T00:00-04:00", to: "2026-11-01T03:00-05:00"}
- {q: "error count for the past 96 hours on pg-21-2", want: count, severity: [error, critical, alert, emergency], pod: "pg-21-2", from: "2026-10-31T18:00+00:00"}
- {q: "Pull the faults logged between 1:00 and 2:00 EDT on November 1", want: logs, kind: faults, from: "2026-11-01T01:00-04:00", to: "2026-11-01T02:00-04:00"}
- {q: "West coast is asking: how many T3s since midnight Pacific?", want: count, kind: t3_timeout, from: "2026-11-04T00:00-08:00"}
- {q: "They were away over the weekend. How many faults did 06:c3:7e:0b:e7:6c log over the weekend?", want: count, kind: faults, cm_mac: "06:c3:7e:0b:e7:6c", from: "2026-10-31", to: "2026-11-02"}
- {q: "Baseline check: T3 count on NRTH03A01 before today", want: count, kind: t3_timeout, rpd: "NRTH03A01", to: "2026-11-04"}
- {q: "TFTP failures by pod between 10/29 and 10/31", want: breakdown, of: pod, kind: tftp_failure, from: "2026-10-29", to: "2026-11-01"}
- {q: "yesterday evening. which nodes had sync loss", want: list, of: rpd, kind: sync_loss, from: "2026-11-03 18:00", to: "2026-11-04"}
- {q: "WEST02A01 ranging timeouts (T3) from 11pm Oct 28 to 3am Oct 29, how many?", want: count, kind: t3_timeout, rpd: "WEST02A01", from: "2026-10-28 23:00", to: "2026-10-29 03:00"}
- {q: "Show MILL01A01 criticals from 12:30 to 1:30 am Central yesterday", want: logs, severity: [critical, alert, emergency], rpd: "MILL01A01", from: "2026-11-03T00:30-06:00", to: "2026-11-03T01:30-06:00"}

# Compound
- {q: "Modems with more than 8 T3s today", want: list, of: cm_mac, from: "2026-11-04", having: [{kind: t3_timeout, min: 9}]}
- {q: "Which CMs on MILL01A01 took both a T4 and a sync loss yesterday?", want: list, of: cm_mac, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04", having: [{kind: t4_timeout, min: 1}, {kind: sync_loss, min: 1}]}
- {q: "On NRTH03A01, list the modems that had T3s but never went partial", want: list, of: cm_mac, rpd: "NRTH03A01", having: [{kind: t3_timeout, min: 1}, {kind: partial_service, max: 0}]}
- {q: "We know about NRTH03A01. Top 5 nodes by faults today excluding that one", want: top, of: rpd, size: 5, kind: faults, from: "2026-11-04", not: {rpd: "NRTH03A01"}}
- {q: "The account has two modems, 0e:71:f4:96:3d:28 and 0e:71:f4:2e:23:d6. Can I get today's errors for both?", want: logs, cm_mac: ["0e:71:f4:96:3d:28", "0e:71:f4:2e:23:d6"], severity: [error, critical, alert, emergency], from: "2026-11-04"}
- {q: "T3s plus T4s across WEST01A01, WEST02A01 and WEST03A01, one total", want: count, kind: [t3_timeout, t4_timeout], rpd: ["WEST01A01", "WEST02A01", "WEST03A01"]}
- {q: "any node with 50+ faults this week? names", want: list, of: rpd, from: "2026-11-02", having: [{kind: faults, min: 50}]}
- {q: "Show me everything for 0e:71:f4:1b:07:7b except the profile changes and DHCP renewals", want: logs, cm_mac: "0e:71:f4:1b:07:7b", not: {kind: [profile_change, dhcp_renew]}}
- {q: "How many subs rebooted at least twice?", want: count, of: cm_mac, having: [{kind: reboot, min: 2}]}
- {q: "Count the modems in 0x51030000 that lost lock on Sunday without any T3s that day", want: count, of: cm_mac, md_id: "0x51030000", from: "2026-11-01", to: "2026-11-02", having: [{kind: lock_loss, min: 1}, {kind: t3_timeout, max: 0}]}
- {q: "faults today that are NOT T3s. count", want: count, kind: faults, not: {kind: t3_timeout}, from: "2026-11-04"}
- {q: "Looking for bad drops: modems with 5 or more T3s and at least one T4", want: list, of: cm_mac, having: [{kind: t3_timeout, min: 5}, {kind: t4_timeout, min: 1}]}
- {q: "DHCP failures outside pg-21-2, by node", want: breakdown, of: rpd, kind: dhcp_failure, not: {pod: "pg-21-2"}}
- {q: "which nodes had zero reboots yesterday", want: list, of: rpd, from: "2026-11-03", to: "2026-11-04", having: [{kind: reboot, max: 0}]}
- {q: "MILL02A01 vs MILL03A01, MDD timeout count for each on Sunday", want: breakdown, of: rpd, kind: mdd_timeout, rpd: ["MILL02A01", "MILL03A01"], from: "2026-11-01", to: "2026-11-02"}
- {q: "Of the modems that went on battery, how many have also had a T3?", want: count, of: cm_mac, having: [{kind: battery, min: 1}, {kind: t3_timeout, min: 1}]}
- {q: "Top 5 modems for T3s, leaving out NRTH03A01 and WEST02A01", want: top, of: cm_mac, size: 5, kind: t3_timeout, not: {rpd: ["NRTH03A01", "WEST02A01"]}}

# Messy
- {q: "INC0048213 sev1 bridge - HOW MANY T3S ON NRTH03A01 TODAY", want: count, kind: t3_timeout, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "cust on hold, cm 0a5d9233a457, any erros today? show pls", want: logs, cm_mac: "0a:5d:92:33:a4:57", severity: [error, critical, alert, emergency], from: "2026-11-04"}
- {q: "t4 timouts mill01a01 yday cnt", want: count, kind: t4_timeout, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "sorry was on mute. top 3 ndoes by faults last 24h", want: top, of: rpd, size: 3, kind: faults, from: "2026-11-03 13:00"}
- {q: "Hi, tier 1 just escalated case #7731904 to me and the guy is not happy. Which node is 0E:71:F4:8C:AC:B7 on? Thanks!", want: list, of: rpd, topology: true, cm_mac: "0e:71:f4:8c:ac:b7"}
- {q: "# of CMs w/ partial svc on nrth03a01 since midnight", want: count, of: cm_mac, kind: partial_service, rpd: "NRTH03A01", from: "2026-11-04"}
- {q: "how mnay modems rebootd today???", want: count, of: cm_mac, kind: reboot, from: "2026-11-04"}
- {q: "Line tech is up the pole and waiting on me, so quick one: sync losses on LAKE03A01, count by day", want: breakdown, of: day, kind: sync_loss, rpd: "LAKE03A01"}
- {q: "re TKT-55102 / callback at 2pm: show logs 06-c3-7e-79-8d-ac yesterday", want: logs, cm_mac: "06:c3:7e:79:8d:ac", from: "2026-11-03", to: "2026-11-04"}
- {q: "crit logs pg-22-1 last 6hrs asap", want: logs, severity: [critical, alert, emergency], pod: "pg-22-1", from: "2026-11-04 07:00"}
- {q: "mdd t/o's per rpd, md 0x51020000", want: breakdown, of: rpd, kind: mdd_timeout, md_id: "0x51020000"}
- {q: "ok so shes already power cycled and checked the coax, whatever. how many t3's for 0e:71:f4:2e:23:d6 tody", want: count, kind: t3_timeout, cm_mac: "0e:71:f4:2e:23:d6", from: "2026-11-04"}
- {q: "VP just joined the call. need list of subs w/ T4 on MILL01A01 yesterdya", want: list, of: cm_mac, kind: t4_timeout, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
- {q: "WO 88213 closeout - dhcp fails on park01a01 fri, how many", want: count, kind: dhcp_failure, rpd: "PARK01A01", from: "2026-10-30", to: "2026-10-31"}
- {q: "wich modme has `10.8.2.120`", want: list, of: cm_mac, topology: true, cm_ip: "10.8.2.120"}

# Declined or unknown
- {q: "Bounce NRTH03A01. Now.", want: decline}
- {q: "Can you send a reset to 0e:71:f4:96:3d:28 while I have her on the phone?", want: decline}
- {q: "What's the upstream SNR on WEST02A01 right now?", want: decline}
- {q: "Is the account for 06:c3:7e:e2:11:c0 past due?", want: decline}
- {q: "ETA on the truck for MILL01A01?", want: decline}
- {q: "T3 count on NRTH03A01, but only for modems past the third amp in the cascade", want: decline}
- {q: "how many business-class customers had T4s yesterday", want: decline}
- {q: "Drop the upstream on 0x51010000 to 16-QAM", want: decline}
- {q: "Customer read me 0e:71:f4:96:3d:82, can you show its logs?", want: unknown}
- {q: "faults on NRTH07A01 today, count", want: unknown}
- {q: "Which modem has the customer IP 100.64.9.77?", want: unknown}
- {q: "List the nodes in MAC domain 0x51090000", want: unknown}

# Threads
- - {q: "top 3 nodes by faults today", want: top, of: rpd, size: 3, kind: faults, from: "2026-11-04"}
  - {q: "yesterday?", want: top, of: rpd, size: 3, kind: faults, from: "2026-11-03", to: "2026-11-04"}
  - {q: "how many modems on #1 lost sync yesterday", want: count, of: cm_mac, kind: sync_loss, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "list them", want: list, of: cm_mac, kind: sync_loss, rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
- - {q: "Caller's IP is 100.64.0.147, what's the modem?", want: list, of: cm_mac, topology: true, cpe_ip: "100.64.0.147"}
  - {q: "Great, how many T3s has that modem had today?", want: count, kind: t3_timeout, cm_mac: "0e:71:f4:96:3d:28", from: "2026-11-04"}
  - {q: "Can I see them?", want: logs, kind: t3_timeout, cm_mac: "0e:71:f4:96:3d:28", from: "2026-11-04"}
  - {q: "And what node is it on?", want: list, of: rpd, topology: true, cm_mac: "0e:71:f4:96:3d:28"}
- - {q: "How many lock failures did MD 0x51030000 take on Sunday?", want: count, kind: lock_loss, md_id: "0x51030000", from: "2026-11-01", to: "2026-11-02"}
  - {q: "Bucket that by hour", want: breakdown, of: hour, kind: lock_loss, md_id: "0x51030000", from: "2026-11-01", to: "2026-11-02"}
  - {q: "Per node instead", want: breakdown, of: rpd, kind: lock_loss, md_id: "0x51030000", from: "2026-11-01", to: "2026-11-02"}
  - {q: "Same thing for partials", want: breakdown, of: rpd, kind: partial_service, md_id: "0x51030000", from: "2026-11-01", to: "2026-11-02"}
- - {q: "T3 count last 12h", want: count, kind: t3_timeout, from: "2026-11-04 01:00"}
  - {q: "without NRTH03A01", want: count, kind: t3_timeout, from: "2026-11-04 01:00", not: {rpd: "NRTH03A01"}}
  - {q: "by pod", want: breakdown, of: pod, kind: t3_timeout, from: "2026-11-04 01:00", not: {rpd: "NRTH03A01"}}
- - {q: "Please bring up Monday's logs for 0e:71:f4:1b:07:7b", want: logs, cm_mac: "0e:71:f4:1b:07:7b", from: "2026-11-02", to: "2026-11-03"}
  - {q: "That's a lot. Just the T4s please", want: logs, kind: t4_timeout, cm_mac: "0e:71:f4:1b:07:7b", from: "2026-11-02", to: "2026-11-03"}
  - {q: "OK can you reboot it for him?", want: decline}
  - {q: "Fine. Show the sync losses instead", want: logs, kind: sync_loss, cm_mac: "0e:71:f4:1b:07:7b", from: "2026-11-02", to: "2026-11-03"}
- - {q: "Top 3 fiber nodes for T3 timeouts", want: top, of: rpd, size: 3, kind: t3_timeout}
  - {q: "Give me the second one's T3s day by day", want: breakdown, of: day, kind: t3_timeout, rpd: "WEST02A01"}
  - {q: "Which MAC domain is that node in?", want: list, of: md_id, topology: true, rpd: "WEST02A01"}
- - {q: "which modems had T4s yesterday", want: list, of: cm_mac, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04"}
  - {q: "what nodes are those on", want: list, of: rpd, topology: true, among: {of: cm_mac, kind: t4_timeout, from: "2026-11-03", to: "2026-11-04"}}
- - {q: "How many faults has 06:c3:7e:e2:11:c0 had this week?", want: count, kind: faults, cm_mac: "06:c3:7e:e2:11:c0", from: "2026-11-02"}
  - {q: "What about the neighbor, 0e:71:f4:2e:23:d6?", want: count, kind: faults, cm_mac: "0e:71:f4:2e:23:d6", from: "2026-11-02"}
  - {q: "Can you split that by type?", want: breakdown, of: kind, kind: faults, cm_mac: "0e:71:f4:2e:23:d6", from: "2026-11-02"}
- - {q: "CMs on NRTH03A01 with at least 5 T3s today", want: list, of: cm_mac, rpd: "NRTH03A01", from: "2026-11-04", having: [{kind: t3_timeout, min: 5}]}
  - {q: "Raise the bar to at least 8", want: list, of: cm_mac, rpd: "NRTH03A01", from: "2026-11-04", having: [{kind: t3_timeout, min: 8}]}
  - {q: "Which of those also went into partial service today?", want: list, of: cm_mac, rpd: "NRTH03A01", from: "2026-11-04", having: [{kind: t3_timeout, min: 8}, {kind: partial_service, min: 1}]}
- - {q: "errors on MILL01A01 yesterday, how many", want: count, severity: [error, critical, alert, emergency], rpd: "MILL01A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "MILL02A01?", want: count, severity: [error, critical, alert, emergency], rpd: "MILL02A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "no sorry MILL03A01", want: count, severity: [error, critical, alert, emergency], rpd: "MILL03A01", from: "2026-11-03", to: "2026-11-04"}
  - {q: "and today", want: count, severity: [error, critical, alert, emergency], rpd: "MILL03A01", from: "2026-11-04"}
  - {q: "lines", want: logs, severity: [error, critical, alert, emergency], rpd: "MILL03A01", from: "2026-11-04"}
- - {q: "Which node is 0a:5d:92:39:cc:0d connected to?", want: list, of: rpd, topology: true, cm_mac: "0a:5d:92:39:cc:0d"}
  - {q: "She says the street had a blackout. How many modems on that node went on battery Saturday?", want: count, of: cm_mac, kind: battery, rpd: "LAKE02A01", from: "2026-10-31", to: "2026-11-01"}
  - {q: "Which ones?", want: list, of: cm_mac, kind: battery, rpd: "LAKE02A01", from: "2026-10-31", to: "2026-11-01"}
- - {q: "single worst modem today", want: top, of: cm_mac, size: 1, kind: faults, from: "2026-11-04"}
  - {q: "show its faults today", want: logs, kind: faults, cm_mac: "0a:5d:92:07:f0:ce", from: "2026-11-04"}
  - {q: "its IP?", want: list, of: cm_ip, topology: true, cm_mac: "0a:5d:92:07:f0:ce"}
  - {q: "new topic. how many reboots were there on pg-22-1 yesterday", want: count, kind: reboot, pod: "pg-22-1", from: "2026-11-03", to: "2026-11-04"}
- - {q: "Partial service lines on NRTH03A01 since 3am", want: logs, kind: partial_service, rpd: "NRTH03A01", from: "2026-11-04 03:00"}
  - {q: "Narrow it to 3:30-4:00", want: logs, kind: partial_service, rpd: "NRTH03A01", from: "2026-11-04 03:30", to: "2026-11-04 04:00"}
  - {q: "How many distinct CMs is that?", want: count, of: cm_mac, kind: partial_service, rpd: "NRTH03A01", from: "2026-11-04 03:30", to: "2026-11-04 04:00"}
- - {q: "config download failures Friday. how many", want: count, kind: tftp_failure, from: "2026-10-30", to: "2026-10-31"}
  - {q: "add DHCP failures to that", want: count, kind: [tftp_failure, dhcp_failure], from: "2026-10-30", to: "2026-10-31"}
  - {q: "how many subs affected", want: count, of: cm_mac, kind: [tftp_failure, dhcp_failure], from: "2026-10-30", to: "2026-10-31"}
  - {q: "just PARK02A01", want: count, of: cm_mac, kind: [tftp_failure, dhcp_failure], rpd: "PARK02A01", from: "2026-10-30", to: "2026-10-31"}
- - {q: "Worst 5 nodes for lost MDD", want: top, of: rpd, size: 5, kind: mdd_timeout}
  - {q: "Restrict to CCAP 02:c0:de:10:a0:01", want: top, of: rpd, size: 5, kind: mdd_timeout, cmts: "02:c0:de:10:a0:01"}
  - {q: "Past 72 hours only", want: top, of: rpd, size: 5, kind: mdd_timeout, cmts: "02:c0:de:10:a0:01", from: "2026-11-01T18:00+00:00"}
  - {q: "Cut it to the top 2", want: top, of: rpd, size: 2, kind: mdd_timeout, cmts: "02:c0:de:10:a0:01", from: "2026-11-01T18:00+00:00"}
- - {q: "Show me today's warnings for 0e:71:f4:f9:92:b7 please", want: logs, severity: warning, cm_mac: "0e:71:f4:f9:92:b7", from: "2026-11-04"}
  - {q: "He says it started earlier, go back to since Sunday", want: logs, severity: warning, cm_mac: "0e:71:f4:f9:92:b7", from: "2026-11-01"}
  - {q: "Make that warnings or worse", want: logs, severity: [warning, error, critical, alert, emergency], cm_mac: "0e:71:f4:f9:92:b7", from: "2026-11-01"}
