# What operators say, apart from the names of entities (entities.yaml) and kinds (kinds.yaml).
# Commas separate phrases. Within one, "a|b" gives alternatives for a word and "word?" makes it optional.
# Plurals are implied, and the longest phrase wins. docs/configuration.md says what each role does.
vocabulary:
  # Shorthand, under the words that it stands for.
  spellings:
    account: ["a/c"]
    about: ["abt, bout"]
    address: ["addr, addy, adress"]
    again: ["agn"]
    and: ["&, n, nd, &&, adn"]
    are: ["r"]
    are not: ["aren't, arent"]
    around: ["~, arnd, approx, approximately, roughly, circa"]
    at: ["@"]
    battery: ["batt, bat, batts"]
    because: ["cuz, coz, bc, cos"]
    before: ["b4, bef"]
    between: ["btw, btwn, b/w, betw, bw"]
    breakdown: ["brkdn, brkdwn, bkdn"]
    business: ["biz"]
    can not: ["can't, cant, cannot"]
    change: ["chg, chng"]
    changes: ["chgs, chngs"]
    config: ["cfg, conf"]
    could not: ["couldn't, couldnt"]
    count: ["cnt, qty"]
    did not: ["didn't, didnt"]
    do not: ["don't, dont"]
    does not: ["doesn't, doesnt"]
    download: ["dl, dnld"]
    error: ["err"]
    everyone is: ["everyone's, everybody's"]
    errors: ["errs"]
    events: ["evts, evt"]
    excluding: ["excl, exc, ex"]
    failures: ["fails"]
    faults: ["flts, flt"]
    for: ["fr, 4r"]
    from: ["frm"]
    give me: ["gimme, gime"]
    had not: ["hadn't, hadnt"]
    has not: ["hasn't, hasnt"]
    have not: ["haven't, havent"]
    have: ["hav, hve"]
    how: ["hw, hwo"]
    how is: ["how's, hows"]
    how many: ["howmany, hm"]
    i am: ["i'm, im"]
    including: ["incl"]
    is not: ["isn't, isnt, ain't"]
    it is: ["it's"]
    just: ["jus, jsut"]
    "no": ["nah, nope, naw"]
    partial: ["prtl, partl, ptl"]
    ticket: ["tkt, tix"]
    loss: ["los"]
    last: ["lst"]
    let me: ["lemme"]
    let us: ["let's, lets"]
    many: ["mny, meny"]
    modem: ["mdm"]
    modems: ["mdms"]
    morning: ["morn, mornin"]
    afternoon: ["arvo, aft"]
    evening: ["eve"]
    night: ["nite, nght"]
    node: ["nod, nde"]
    timeouts: ["t/o, t/os, tmo, tos"]
    number: ["num, nbr, nr, no."]
    check: ["chk"]
    customer: ["cx"]
    affected: ["effected"]
    losses: ["loses"]
    namely: ["i.e., i.e, ie, e.g., e.g"]
    what about: ["wbu, wb, hbu, wabt"]
    probably: ["prob, prolly, probly"]
    we are: ["we're"]
    we have: ["weve"]
    i have: ["ive"]
    they are: ["theyre"]
    they have: ["theyve"]
    premise: ["prem"]
    spec: ["specification, specifications"]
    you are: ["you're"]
    or: ["/"]
    over: ["ovr"]
    overnight: ["overnite, o/n, ovrnt, ovn, ovnt"]
    please: ["pls, plz, plse"]
    problems: ["probs"]
    profile: ["prof"]
    service: ["svc, serv, srvc, svce"]
    show: ["sho, shw, sh"]
    sync: ["synch, sincronization, syncronization, synchronization, synchronisation"]
    t3: ["t-3"]
    t3s: ["t-3s"]
    t4: ["t-4"]
    t4s: ["t-4s"]
    registration: ["rego, regn, regs"]
    residential: ["resi"]
    sorry: ["sry, soz"]
    that: ["tht, dat"]
    that is: ["that's, thats"]
    the: ["teh, da"]
    there is: ["there's, theres"]
    through: ["thru"]
    today: ["tday, 2day, tdy, todays"]
    tonight: ["tonite, 2nite"]
    until: ["til, till"]
    want to: ["wanna"]
    was not: ["wasn't, wasnt"]
    weekend: ["wknd, wkend, wkd"]
    were not: ["weren't, werent"]
    what: ["wat, wht, wut, wtf, wth"]
    what is: ["what's, whats, wats"]
    when: ["whn, wen"]
    where is: ["where's, wheres"]
    which: ["wich, whch, wch, witch"]
    who is: ["who's, whos"]
    will not: ["won't, wont"]
    with: ["w/, w"]
    without: ["w/o, wo"]
    yesterday: ["yday, yest, ystrdy, yesterdays, yd, yda, ydy, ystrday, y'day"]
    you: ["u, ya, y'all"]

  phrases:
    # What is asked for
    count.occurrences: ["how often|frequently"]
    count.sum: ["sum, sum up, sum of, summed, add up, total up"]
    aggregate.mean: ["average, avg, on average, averaged, arithmetic mean"]
    aggregate.median: ["median"]
    aggregate.max: ["max, maximum, how high did"]
    aggregate.min: ["minimum, how low did, bottom|bottomed out at?"]
    share: ["%, percent, per cent, percentage, pct, proportion, fraction, portion, share of, what share, as a share"]
    count.lines: ["how chatty|busy|noisy|verbose|talkative"]
    count.size: ["how big|large, size of"]
    count:
      - how high|large is|was the? number|count of?
      - how many|much, count, counted, ballpark, footprint, install|installed base, tally, tallied, tally up, totals, volume
      - total? number|amount|quantity|volume|total of, come|came|add|shake|amount up|out? to, grand total, population, headcount, head count, no of, number
    which.what: ["what, how hard|hot|loud|strong, how bad|good is|was|are the|its|his|her|their"]
    which: ["which, list, ls, select distinct, enumerate, identify, name, list out, list of, what are the names of"]
    who: ["who, whom, whose, whoever, anyone, anybody"]
    where: ["where, locate, whereabouts, location"]
    where.address: ["where do|am|are|should i|we drive|driving|go|going|head|heading|headed to?"]
    when: ["when, time at which, at what point, timestamp of?, time stamp of?, time of the, what time, at what time, from|since what time|hour, from when"]
    show:
      - show, give, get, pull, pull|bring|dig|call up, display, dump, print, fetch, find, see, view, read, describe, detect
      - read|look through, cat, put it|them|that|those on the? screen, send, grab, list down, need, want, wanted, would like, like to see, tell, provide
      - need|want|like to know|see|check|review|look, care about, interested in, looking for, retrieve
      - indicate, specify, verify, confirm, advise, inform, know, determine, work|figure|find out, calculate, compute
      - walk|talk|take me|us through, extract, surface, shoot|toss|throw|hand|read|walk me, pull together, put together a, output the, request, require
      - i|we would? appreciate, can|could|may|might i|we have|get, let us have
      - share, consult, i search, revert with?, intimate, furnish, forward, drop me, i|we am|are after, paste, post, tail, bring, return, present me|the, produce, prepare, supply, compile, report on, report the
    # With nothing but a modem's address, these ask for its card.
    show.inspect:
      - check, check out, inspect, lookup, look up|at, have|take a? quick? look|peek|gander at?
      - what do i|we|you know about
    rank: ["top, highest, the higher, biggest, largest, greatest, leading, peak, hottest, strongest, heaviest, topped, top|biggest|main source|contributor of|to"]
    rank.most:
      - most big|high|large|great, most, most often|frequently, more than any other|others?, more than anyone|anybody|anything else?
      - more than all? the? others|rest, the? highest|largest|greatest|biggest number|count|amount|volume of?
    rank.common: ["most common|frequent|commonly, commonest, dominant"]
    rank.worst:
      - worst of the lot|bunch|litter|pack, take|took|taking the cake|biscuit|crown|prize, loudest, flappiest
      - worst, poorest, noisiest, sickest, flakiest, unhealthiest, ugliest, baddest, hardest hit, hit the? hardest|worst
      - worst hit|performing|affected|off, most troubled|problematic|unstable|affected|impacted|troublesome|faulty
    rank.busiest: ["busiest, chattiest, most active|talkative"]
    rank.fewest: ["fewest, least, least common|frequent|used, rarest, lowest, the lower, weakest, bottom, smallest, quietest, least chatty|noisy|busy|active, cleanest, healthiest"]
    rank.table: ["rank, ranked, ranking, leaderboard, league table, hit list"]
    offender: ["offender, winner, contributor, culprit, troublemaker, trouble maker, bad apple|actor, headache, pain, sinner, talker, problem child|children, performer, hitter"]
    sorted: ["from? high|highest|most|large|largest|big to low|lowest|least|small|smallest, sort, sorted, order, ordered, descending, in order, highest|biggest|worst|most first"]
    split:
      - break|broken|broke|bust it|that|this? down|out|up, breakdown, breakout, breakup, break, split, split up|out, group, grouped, distribution
      - distributed, distribute, cross tab|tabbed|tabulate|tabulation, crosstab, pivot, pivot table, matrix, grid, bifurcation, bifurcate, segregate, segregation, carve up?, categorise, categorize, separate out, bucketed, histogram, spread, divide, divided, mix, tabulate, roll it|that? up to?, rolled up to?
    bucket: ["bucket, bin, interval, slot, slice, step, chunk, increment, resolution, granularity"]
    per.ratio: ["per, pro"]
    per: ["for|on|in|from|under|by? each, for|by every"]
    by: ["by, cut it|that|this? by, sliced by, crossed with, according to, based on, in terms of, measured by"]
    periodic.hour: ["hourly, hour by hour, every hour"]
    periodic.day: ["daily, day by day, every day, day to day"]
    periodic.minute: ["minute by minute, every minute"]
    periodic.week: ["weekly, week by week, every week"]
    periodic: ["over time, trend, trended, timeline, time series, chart, graph, plot"]
    sample: ["with a sample of"]
    beside: ["showing their|its, along with their|its"]
    latest: ["last known, latest, newest, final, most recent, most recently"]
    earliest: ["earliest, oldest"]
    more: ["more"]
    export:
      - export, download it|that|this|them|the|all, as|in|to|into|with? a|an? csv file|export?, as|to|into a|an? spreadsheet|file|attachment, as|in|to|into excel
    rate:
      - normalised|normalized|normalise|normalize|adjusted|adjust|weighted|weight|corrected|scaled it|that? by|for|to node|rpd|their|its? size|population
      - normalised|normalized|normalise|normalize|adjusted|adjust|weighted|weight|divided|divide it|that? by|for the? modem|sub|subscriber count
      - normalised|normalized|normalise|normalize it|that?, relative|proportional to node|rpd|their|its? size, for their|its size
      - per capita|head, size adjusted, rate, as a rate
    define:
      - explain, define, definition, meaning, meant by, stand for, signify, difference
      - what usually|typically|normally|commonly? causes, what can cause, how do i|we|you fix|cure, how to fix|cure
    help: ["help, what can you do|answer, what can i ask, how do i use you|this, how does this work, usage, examples"]

    diagnose.fields:
      - what|which field|label|column|key|attribute|tag, list|show me? the|all? available? field|label|column|attribute
      - what|which field|label|column|key|attribute|tag are|is there|available, available field|label|column, schema
      - what|which field|label|column|key|attribute|tag do|can|does i|we|you|it have|use|query|see|know
      - what can i|we filter|group|search on|by, what|which field|label|column can i|we filter|group|search on|by
    diagnose.overview:
      - what|which kind|sort|type? of? data|source do|have|did you|we have|got|hold|load|loaded, what data is there|loaded|stored|available
      - what is in these|this|your log|data|file|export|dataset, what is loaded|stored, how far back do|does the|your log|data go
      - analyse|analyze|describe|profile|summarise|summarize the|these|this|those|my|our log|data|file|export|dataset
      - overview of the|these|this|our log|data|file|export|dataset, what period|range do|does the|your log|data cover
    explain:
      - how did|do you get|calculate|compute|count|derive that|this|those|it number|figure?, how did you work|figure that|this|it out
      - how did you arrive at that|this, how did you come up with that|this, show me? your work|working|reasoning
      - where did|does that|this number|figure? come from, how was|is that|this calculated|computed|counted|derived
      - what did you count|search|run|query, explain that|this|your number|figure|answer|result
    # Diagnosis
    diagnose.incidents:
      - what exactly|actually|really|just happened|broke, what the hell|heck|fuck is|was? happening|happened|wrong|up
      - what the hell|heck|fuck is|was going on, anything that? stand|stood out
      - what happened|broke, what is|was|has happening|happened|wrong|up|broken, what is|was|has been? going on|wrong, what went on|wrong|down
      - what occurred|transpired, what took place, what blew up, something is|was? off, anything is|was|look|seem off
      - anything|what that? need|needing|require my|our? attention, everything ok|okay|good|fine|alright, was it a? quiet|calm|rough
      - what is|was the matter|deal|story|situation, where is|was the fault|problem|trouble|issue
      - anything|something is|was? wrong|broken|broke|break|down|amiss|bad|interesting|happen|happened|happening|occur|occurred
      - anything|something big|major|bad? going|go|went|gone on|wrong|down, anything blow|blew|blown up, anything kick|kicked off, anything on fire, what is on fire, any fires
      - anything i|we should|need to? know|worry about?, anything to worry about, anything of note|concern|interest, all quiet|clear
      - what is|was that|this|it all? about, did|have we lose|lost something|anything, did|has something break|broken|die|died|fail|failed
      - anything ongoing|open|active|outstanding, open stuff|issue|problem|item
      - did i|we miss anything, is it|that still going on?, is it|that still happening|ongoing|open, is it|that fixed|resolved|cleared
    diagnose.why:
      - why, how come, root cause, diagnose, diagnosis, troubleshoot, investigate, what caused, what is|was causing
      - what is|was the likely? cause|reason, likely cause
      - root cause analysis, at fault, reason for|behind, what was behind it|that|this, what is behind that|this, cause|source of, what|who? is|was|been to blame for?
      - what took|knocked|brought out|down, what took|knocked people|them|us|everyone off|out|offline|down, what killed, what led to, what set off, blamed|pinned on, got|gets the? blame for?
      - what kind|type|sort of problem|issue|trouble is|was it|that|this
    diagnose.incident:
      - lose a|any node|rpd, a|any node|rpd go|went down|offline|dark, event|issue|problem of concern|note|significance
      - service|network is|was? interrupted|disrupted
      - what kind|type|sort of incident|outage, outage|incident or an? outage|incident
      - fault|error burst|spike|storm, some kind|sort of event|incident, any spike|burst|surge|hiccup|glitch|blip
    diagnose.earlier:
      - has|had this|that|it ever? happened|occurred before, did this|that|it ever? happen|occur before
      - the earlier|previous|prior one|outage|incident, the one before that?, is this|that|it the first time
    diagnose.in_common:
      - what do|did the|these|those|they|all? affected? modem|cm|sub|customer? all? have in common, in common, common factor|thread|denominator
      - any pattern, what is the pattern|link, what links|connects them|those|these, what ties them|those|these modem? together, what do they share
      - something|anything they share, something|anything the|these|those modem|sub|customer share, anything that? tie|ties|link|links them together?
      - common factor|thread|denominator between|among|across
    diagnose.repairs:
      - who|what|which modem|home|house|customer|sub|one? need|needs|needing a? truck|tech|visit|repair roll|visit?, repair list, top? candidate for a? truck|visit|repair roll?, due for? a truck|visit|house roll|call?, get a proactive? visit|truck roll?, proactive visit|truck|repair, deserve|warrant|merit a? visit|truck|tech, should i|we visit, in? home repair, truck roll list|candidate
      - deserve|warrant|merit a? truck roll, chronic|chronically bad|poor|sick|flaky, the? chronic ones, chronic? in home|house or drop trouble|problem|issue|fault
      - chronic? drop or in? home|house trouble|problem|issue|fault, chronic drop|wiring trouble|problem|issue|fault
      - repeat|chronic offender, chronic modem|home|house|customer|sub|problem|trouble|fault|issue, where|who should|do i|we send|roll a|the|my? truck|tech|crew
    diagnose.drop: ["bad|faulty drop, bad|faulty inside|home wiring"]
    diagnose.availability: ["availability, uptime"]
    cause.outage: ["service|network|node? outage, fiber|fibre cut"]
    cause.power: ["power outage|cut|incident"]
    cause.upstream_noise: ["upstream|return path? noise, ingress, noise incident|event?"]
    cause.downstream_impairment: ["downstream impairment|incident"]
    cause.shared_label: ["shared label, blamed|blame|pinned on a|the? firmware version?"]
    cause.provisioning: ["provisioning incident|outage"]
    storm: ["storm, wave, flood"]
    began: ["start, started, beginning, begin, began, begun, commence, commenced, kick|kicked off, set in, first sign of it|trouble?, go|went wrong|bad, flare|flared up"]
    ended: ["end, ended, cleared, clear|cleared up, resolve|resolved, service? restored, restore, settle, settled, get? fixed, stop, stopped, die|died|calm|calmed|settle|settled down, service is|was|come|came? restored|back, all? quiet|normal|clear|ok|fine|good again, back to normal, subside, subsided, wrap|wrapped up, let up, quit, closed out"]
    lasting: ["time to repair|restore, how long, for how long, lasted how long, how much time, time|minutes on the clock, time|minutes elapsed, length, how many minutes|mins long"]
    extreme.longest: ["longest, the longer one, longest running|lasting, longest in its|their state"]
    extreme.shortest: ["shortest, the shorter one, briefest, shortest in its|their state"]
    mttr: ["mttr, does it take us? to repair|restore|fix|resolve|clear, typical time to repair|restore, mean|average|avg time to repair|restore|recover|resolve|fix|resolution|recovery, mean|average|avg repair|restore|recovery|fix time"]
    # State and levels
    state.offline:
      - offline, off line, hard|totally|completely|fully down, dark, dead, dead in the water, no service, unreachable, out of service, not online, without service|internet, not back online|up?
      - has|have|did not yet? come|came back up|online?, has|have|did not yet? recover|recovered|returned, never came back, never made it back, did not make it back, not|never recovered
    state.online: ["has|have|getting service|internet, online, on line, alive, in service, back online|up, up and running, fully up|online|back, fully in service, reachable"]
    state.not_back: ["did|has|have everybody|everyone|all come back", "did|have they all come back", "is everybody|everyone back, everybody|everyone is back", "any? straggler"]
    state.stuck: ["stuck ranging|registering?"]
    state.silent: ["silent, gone|been|went quiet|silent, not been? heard from, not checked in"]
    state.out_of_spec: ["out of spec|range|tolerance, outside of? spec, fail|failing spec, oos, bad|poor|marginal levels|signal"]
    state.in_spec: ["in|within spec|tolerance, good|decent signal|levels"]
    went_offline: ["the? lights go|went out, lose|lost service|internet, lose|lost its|his|her|their connection, went|go|gone|going|dropped|drop|fell|knocked offline|dark, went|go|gone|going down, dropped|drop|fell|fall off, die, died, disappear|disappeared|vanish|vanished"]
    levels: ["signal|rf|power levels, signal strength|quality?, rf, levels"]
    level_word: ["db, dbmv, reading, in|from|per|by the polls, according to the? polls|polling, dipped, dip, dipping, on the downstream|upstream"]
    diagnose.health: ["how are things, are we good|ok|okay|fine, analyse|analyze the? flow|situation, work|figure out what is wrong|up"]
    # A diagnosis, unless it is of events or of a kind of thing: "tell me about the T3s" only shows them.
    look: ["analyse, analyze, triage, assess, health check?, a once over, the? rundown|lowdown on, check up? on, tell me about, last seen|heard from?, last check|checked in"]
    look.opinion: ["what do we|you have|see|got|think, verdict, thoughts, what do|should|can i tell him|her|them"]
    look.into: ["look|dig|check into, get to the bottom of, deep dive on|into?"]
    look.status: ["status"]
    diagnose.card:
      - trace, modem card, card for|of|on, its|his|her|their card, is the? problem|issue|fault at|in|inside his|her|their|the home|house|place
      - customer|home|house|premise|drop|modem|cpe side|issue|problem? or the|a? plant|network|node side|issue|problem?
      - plant|network side|issue|problem? or the|a? customer|home|house|premise|drop|modem side|issue|problem?, in home or plant
      - them or us, us or them, or the whole|entire node|rpd|street, or is it the whole|entire? node|plant
      - do|should i|we need? to? roll|send a truck|tech, need|needs a truck|tech|technician|visit roll?, need|needs a|an repair|tech|engineer|site visit
      - whose side|end|fault|problem, on? either side|end, worth a|the? visit|trip|truck roll?, clean? bill of health
      - is it|this|that just|only him|her|them|me, isolated, upstream or downstream, downstream or upstream, or just|only him|her|them, is it me, should i call my|the isp|provider
    diagnose.recurrence:
      - check for a recurrence of?, recur, recurred, is it|that still? recurring, recurrence, reoccur, reoccurred, reoccurrence, relapse, relapsed
      - happen|happened|happening|occur|occurred|started again, stay|stayed fixed
      - the|our|that fix|repair hold|held|holding|work|worked|stick|stuck|help|helped
    diagnose.trend:
      - getting|get|got|gotten|growing|trending|become|becoming worse, worsening trend?, degrading, deteriorating, going downhill
      - trending|creeping up|upward, on the rise, increasing, rising, climbing, going up, at risk, likely|about|going to fail|break next?
      - trending|heading|going in? the wrong way|direction, need|needing preventive|preventative|proactive maintenance
      - where should i|we do preventive|preventative|proactive maintenance
    diagnose.improvement: ["getting|get|got|gotten|trending better, improving, improved"]
    diagnose.prediction: ["predict, forecast"]
    changed:
      - go|gone|went up, increased, decreased, risen, showing? up or down, higher or lower, better or worse, day over|on day
    returned: ["come|came|coming back, returned"]
    repair:
      - since|after|following the|our|its|their|that|my last? repair|fix|swap|splice|visit|replacement|work
      - since|after|following the|our|that last? truck|tech|modem|drop roll|visit|swap|replacement
      - since|after we|they|i fixed|repaired|swapped|replaced it?, since|after it was fixed|repaired|swapped|replaced
    usual: ["normal, usual, typical, expected, baseline, normally, usually, unusual, abnormal, out of the ordinary, a lot"]
    healthy: ["healthy, stable, clean, behaving, all right"]
    # A complaint. Of one modem it asks for the card, and it adds nothing to "why is it so flaky?".
    unknown.symptom:
      - slow, slow speed, slowness, sluggish, bad, poor, flaky, unstable, spotty, buffer, buffering, lag, laggy, lagging, choppy, intermittent
      - cut|cutting out, noisy, broken, sick, struggling, crash, crashed, crashing, not working, working, freeze, freezing
      - get|getting|stay|staying online|connected, stay|staying up, connect, connecting, in and out, pixelating, tiling
      - lose|lost|losing connection|connectivity, losing internet|service, no internet|connection|connectivity, not ping|reach, no ping
    # Understood only in a diagnosis, as in "why are there so many?".
    unknown.incidental:
      - low, high, many, spike, spiking, burst, surge, path, open, active, ongoing, in progress, under way, underway, better, worse, higher, lower, fewer, less
    # The same, and they make a diagnosis of "anything" or "events": "any major events?".
    unknown.remarkable:
      - big, major, serious, significant, notable, noteworthy, important, widespread, odd, weird, strange, suspicious
      - worrying, alarming, funny, service|customer affecting|impacting

    # Nouns
    everyone: ["everyone, everybody, people"]
    logs: ["log, event, message, msg, entry, record, occurrence, instance, activity, history, syslog, output, register"]
    column_word: ["field value?, column, value, tag"]
    presence.missing: ["empty, blank, missing, null, unset, absent"]
    presence.present: ["present, populated, set, filled in, non empty|blank"]
    nonzero.negative: ["negative"]
    nonzero: ["nonzero, non zero, positive"]
    affix.start: ["start|starting|begin|beginning with, prefixed with?, prefix"]
    affix.end: ["end|ending with|in, finish|finishing with, ending, suffix, last 4|four|6|six digit|character|char? of the|their|its|her|his? modem? mac is|are?, last 4|four|6|six digit|character|char is|are?"]
    completion: ["completion, completed, finished, finish, completing"]
    completion.lacking: ["incomplete, unfinished, uncompleted"]
    code_word: ["error|event? code"]
    lines: ["log|syslog? line|row"]
    in_logs: ["in|from the|our logs"]
    everything: ["everything, anything, whatever is, all kinds|types of? events?, any kind|type of? event?, all event kinds|types"]
    attribute.kind: ["event? kind|type|category"]
    attribute.severity: ["severity level?, sev, log? level, priority"]
    address.ip: ["ip|ipv4|ipv6 address?, address"]
    address.mac: ["mac address?"]
    address.device: ["device, equipment, gear"]
    faults: ["fault, grief, problem, issue, trouble, failure, faulted, faulting, acting|acted|playing|played up, misbehaving, impairment"]
    failing: ["timed|timing out, failed, fail, failing, loss, flap, drop out"]
    severity.emergency: ["emergency, emerg"]
    severity.alert: ["alert"]
    severity.critical: ["critical, crit, critical error|alarm|alert"]
    severity.error: ["error, errored, erroring"]
    severity.warning: ["warning, warn"]
    severity.notice: ["notice"]
    severity.info: ["info, informational"]
    severity.debug: ["debug"]
    containing:
      - contain, containing, contained, mention, mentioning, mentioned, matching, match
      - with|has|have|having|include|including|for the? text|string|phrase|word|keyword|substring
      - that|which say|read|said, anything said, saying, contain|containing|mention|mentioning|matching the? text|string|phrase|word
    containing.request: ["grep|zgrep for?"]
    containing.regex: ["match|matching the|this? regex|regexp, match|matching the|this pattern, with the? regex|regexp, regex, regexp, regular expression"]
    search.request: ["search for?, look for, searching for, search the|our? log|line for"]
    search: ["text, string, phrase, say, appear, show up"]

    # Logic and amounts
    and: ["and"]
    or: ["or, nor, and or"]
    but: ["but, yet, though, tho, however"]
    both: ["both"]
    combined: ["combined, together, altogether, put|lumped|added together, either, between them"]
    also: ["also, as well as, along|together with, additionally, on top of that"]
    add: ["add, add in|back, include, including, included, counting, plus, too, as well, throw in, put, bring back, back in"]
    only: ["only, by itself|themselves, in isolation, on its|their own, just, uniquely, solely, exclusively, alone, strictly, specifically"]
    narrow:
      - narrow|narrowed|confine|whittle|pare|slim|drill|restrict|restricted|scope|trim it|that|this? down? to|into|on|by|for?
      - cut it|that|this? down? to|into|on|for?
      - limit|limited|filter|filtered it|that|this? down? to|on|by|for
      - focus|focusing|zoom in? on, keep only
    not: ["not, no, never, none, neither, without, avoided, escaped, dodged, spared, lack, lacking, clear of, not a single, not even? once, never once, not one, free of, no sign of"]
    except:
      - "!=, <>"
      - except for?, subtract, excluding, exclude, something? other than, besides, apart|aside from, ignoring, ignore, minus, hide, skip
      - skipping, omit, omitting, non, leave|leaving|take|taking|filter|filtering|strip|throw out, outside of?
      - not count|counting|include|including, that|which are|is|were|was not, but not for, disregard, disregarding
      - with the? exception of, bar, sans, save for, less the, toss|kick|chuck|pull|knock|weed out, leave|leaving|put|putting aside, all but, get rid of, discounting, setting|set aside, barring, without counting|considering
      - if you|we|i do? not count|include, if|once you|we|i ignore|exclude|remove|drop|skip, if|once you|we|i leave|take out
      - not show|want|need, not care about, not interested in
    except.instead: ["rather than, instead of, in place of, as opposed to"]
    free_of: ["free"]
    excluded: ["excluded, ignored, aside, to one side, left|filtered|taken out, removed, omitted, hidden"]
    leave: ["leave, leaving, setting, putting"]
    out: ["out"]
    down: ["down"]
    compare.more_than: ["more|greater|higher|hotter|bigger|larger|longer than|then, above, exceeding, exceed, exceeded, in excess of, >"]
    compare.at_least: ["at least, atleast, no|not fewer|less than, a minimum of?, minimum of, >=, ≥"]
    compare.fewer_than: ["fewer|less|lower|shorter than|then, below, <"]
    compare.at_most: ["at most, no|not more than, a? maximum of, <=, ≤"]
    compare.exactly: ["exactly, precisely"]
    or_more: ["or|and more|above|higher|greater|longer|worse|up|over, +, or more severe|serious, and anything above|worse"]
    or_fewer: ["or|and fewer|less|below|lower|shorter|under"]
    worse_than: ["worse than, more severe|serious than"]
    repeatedly: ["repeatedly, multiple, repeated, again and again, over and over"]
    times: ["times, x, time"]
    times.1: ["once"]
    times.2: ["twice"]
    number.0: ["zero"]
    one: ["one"]
    single: ["single"]
    number.2: ["two, a? couple of?"]
    number.3: ["three"]
    number.4: ["four"]
    number.5: ["five"]
    number.6: ["six"]
    number.7: ["seven"]
    number.8: ["eight"]
    number.9: ["nine"]
    number.10: ["ten"]
    number.11: ["eleven"]
    number.12: ["twelve, a? dozen"]
    number.13: ["thirteen"]
    number.14: ["fourteen"]
    number.15: ["fifteen"]
    number.16: ["sixteen"]
    number.17: ["seventeen"]
    number.18: ["eighteen"]
    number.19: ["nineteen"]
    number.20: ["twenty"]
    number.30: ["thirty"]
    number.40: ["forty"]
    number.50: ["fifty"]
    number.60: ["sixty"]
    number.70: ["seventy"]
    number.80: ["eighty"]
    number.90: ["ninety"]
    number.100: ["a|one? hundred"]
    number.1000: ["a|one? thousand"]
    ordinal.1: ["first, number one"]
    ordinal.2: ["second"]
    ordinal.3: ["third"]
    ordinal.4: ["fourth"]
    ordinal.5: ["fifth"]
    ordinal.6: ["sixth"]
    ordinal.7: ["seventh"]
    ordinal.8: ["eighth"]
    ordinal.9: ["ninth"]
    ordinal.10: ["tenth"]
    hash: ["#"]

    # Order
    order.before: ["followed at any|some later? point|time by, followed later|afterwards? by, follow by, led|leading to, precede|preceding|preceded a|an"]
    order.after: ["preceded by, following a|an, followed a|an"]
    soon: ["right|immediately|shortly|soon|straight|directly after|following|afterward"]
    soon.before: ["right|immediately|shortly|soon|straight|directly before, leading|led up to"]
    afterwards: ["later, later on, afterward, subsequently, after that, sometime later|after|afterward, some time later|afterward, sometime|time after it|that, at some|a|any later point|time, at some|any point later|after|afterward, at some|any point after that|it"]
    reverse: ["flip|reverse|swap the order, the? other way round|around, the? reverse|opposite order, in reverse, vice versa, flip|reverse it|that|them"]
    any_order: ["order does not matter, in? any|either order, in? that order, regardless of order, any gap, any time later|after counts?"]
    each_other: ["of each other, of one another, apart"]
    # Time
    recurring.business_hours: ["business|office|working|work hours"]
    recurring.after_hours: ["after|off hours, out of hours"]
    recurring.weekday: ["weekday, workday, week|work|working|business day"]
    day.0: ["today"]
    day.1: ["yesterday"]
    day.2: ["the? day before yesterday"]
    weekday.0: ["monday, mon"]
    weekday.1: ["tuesday, tue, tues"]
    weekday.2: ["wednesday, wed, weds"]
    weekday.3: ["thursday, thu, thur, thurs"]
    weekday.4: ["friday, fri"]
    weekday.5: ["saturday, sat"]
    weekday.6: ["sunday, sun"]
    month.1: ["january, jan"]
    month.2: ["february, feb"]
    month.3: ["march, mar"]
    month.4: ["april, apr"]
    month.5: ["may"]
    month.6: ["june, jun"]
    month.7: ["july, jul"]
    month.8: ["august, aug"]
    month.9: ["september, sep, sept"]
    month.10: ["october, oct"]
    month.11: ["november, nov"]
    month.12: ["december, dec"]
    part.morning: ["morning"]
    part.early: ["early|small|wee hours, before dawn|sunrise"]
    part.lunch: ["lunchtime, lunch time"]
    part.afternoon: ["afternoon"]
    part.evening: ["evening"]
    part.night: ["night"]
    meridiem.am: ["am"]
    meridiem.pm: ["pm"]
    overnight: ["overnight, over night"]
    tonight: ["tonight"]
    weekend: ["weekend, week end"]
    recently: ["recently, lately, recent, of late"]
    clock.0: ["midnight"]
    clock.12: ["noon, midday"]
    oclock: ["o'clock, oclock"]
    unit.second: ["sec"]
    unit.minute: ["minute, min, m"]
    unit.hour: ["hour, hr, h"]
    unit.day: ["calendar? day, d, date"]
    unit.week: ["week, wk"]
    unit.month: ["month"]
    unit.year: ["year"]
    half: ["half"]
    few: ["few"]
    last: ["last, past, this past, previous, prior, preceding, trailing"]
    ago: ["ago"]
    since: ["since, starting from|at|on?, beginning from|at|on, on or after, ever since, back to"]
    onwards: ["onward, going forward, and|or later|after"]
    before: ["before, prior to, earlier than"]
    after: ["after, that follow|followed, that come|came after, following the|its, later than"]
    until: ["until, up to|until|through, through"]
    start_of: ["start|beginning of"]
    around: ["around, about, ish, round"]
    between: ["between"]
    now: ["now, right now, this minute|instant, at the minute, currently, these days, nowadays, at|in the|this very? moment, at this time|point, at present, presently, atm, rn, as of now, as we speak, current, still, at|on|in the? latest|newest|last poll|reading, as of the? latest|newest|last poll|reading"]
    then: ["that|same hour|day|night|morning|afternoon|evening|period|window|timeframe|time, back then, at the time, at that point|moment"]
    shift.-1: ["the day|night before that?, day|night before that, day before, previous|prior day|night"]
    shift.-7: ["the? week before that?"]
    shift.1: ["the day|night after that?, day|night after that, next|following day|night"]
    all_time:
      - all time, alltime, any time, anytime, ever, at any|some point|time|stage, on record, since the beginning|start
      - and? over|across|using everything|all you|we have|hold, all|any dates|days, use? all of? the? stored|available? data|history, we have on record, whole|entire|full history|period|dataset, whole|entire|full data set
      - in all of? the|our data, in|across|over all of? the data we have|hold, no time limit|filter|window|restriction|range

    # Referring to the last answer, and editing the last question
    those: ["those, them, these, they, their, ones, theirs, same ones, that list|set|group|lot, em"]
    it: ["it, its, this|that guy|thing, their|his|her connection, him, he, his, she, her"]
    that: ["that, this"]
    same: ["same"]
    there: ["there"]
    neighbours: ["neighbour, neighbor, neighbouring|neighboring modem"]
    other: ["other, else"]
    switch:
      - what|how about, what|how about the case of, same for|on|with|but, the? same way, same thing|sum|math|calculation|percentage|percent|figure|song|deal|drill|story|question|query|again|list|count|pattern|search|split|view, do the same, instead, in its place
      - make it|this, repeat, repeat it|that|this for|on|with?, repeat for|on|with, how does that|this|it look
      - ditto for?, change|switch|swap|set|flip it|that|this? to|for, turn it|that|this into, try, again, redo, rerun
      - widen|tighten|shorten|loosen|extend|expand|stretch|broaden|raise|bump|increase|reduce it|that|this? up|out? to?
      - lower|open it|that|this up|out? to?, lower|open up|out? to, open up|out
      - raise|lower|move|set the bar to?, allow
      - wrong event|thing|group|area|place|node|modem|one|rpd|mac|day|pod|ip, go back to, what if, should be, switch, change, swap, replace, this time, likewise
    back: ["go back, go? back to the one|question before, go? back to the? previous|earlier|last one|question|answer|view|table, undo that|it?, back up one, the previous|earlier one|question again"]
    correction: ["meant, mean, i wanted|needed|said, i asked for, i was after, should have said|typed|written, make that, correction, or rather"]
    apology: ["sorry, actually, oops, whoops, scratch that, my bad|mistake, typo, no wait, that is not what i wanted|meant|asked for?, that is wrong|incorrect"]
    how: ["how"]
    drop: ["drop, remove, forget about?, clear, lose, lift, scrap, ditch, regardless of, never mind the, take off"]
    filter: ["filter, restriction, constraint, condition"]
    filter.time: ["window, range, timeframe, frame"]
    filter.threshold: ["threshold, cutoff"]
    filter.limit: ["limit"]
    filter.exclusion: ["exclusion"]
    everywhere:
      - everywhere, fleetwide, plantwide, networkwide, systemwide, globally, overall
      - the? fleet|plant|network|system wide, whole|entire|full|our|the fleet|plant|network|footprint|system
      - fleet, plant, network, estate, the? rest of the fleet|plant|network
    afresh: ["new|different|separate|another|unrelated|next question|topic|thing|subject|one, start over|again|afresh|fresh, forget all? that|everything, reset the thread|conversation, unrelated"]
    agree: ["yes, y, yep, yeah, yup, correct, sure, go ahead, that is right|it, right"]
    agree.well: ["ok, okay"]

    # Small words that the grammar looks at
    article: ["a, an, another"]
    the: ["the"]
    all: ["all, every, all of, whole, entire, full, complete"]
    any: ["any"]
    of: ["of, out of, among, amongst"]
    at: ["at, as of"]
    in: ["in, in|within the following|next, within, inside of?, during, during|in|over the course of"]
    under: ["under, underneath, beneath"]
    "on": ["on, via, onto, across, upon, off, off of, into, throughout, with|in regard|respect|reference|relation to, in respect of, as for, in connection with, regarding, re, concerning, involving"]
    on.against: ["against"]
    behind: ["behind"]
    over: ["over"]
    for: ["for"]
    from: ["from"]
    to: ["to"]
    with: ["with, having"]
    as: ["as"]
    is: ["is, are, was, were, be, been, being"]
    equals: ["=, ==, equals, equal to"]
    wise: ["wise"]
    than: ["than"]
    detail: ["detail"]
    distinct: ["distinct, unique, uniq, different, deduped, deduplicated"]
    later: ["then"]
    total: ["total, in total, all told, in sum, aggregate, in aggregate"]
    called: ["called"]
    quarter: ["a? quarter"]
    has: ["has, have, had, did, do, does, got, gotten, get|got|make|made it? through"]
    possessive: ["'s"]
    affected: ["affected, affect, took|take|taken down, knock offline, take|took|went with it, felt, feel, concerned, concern, touch, touched, impacted, involved, hit, responsible, come|came|coming from, account for, logged, reported"]
    wired:
      - connected, attached, homed, hang, hanging, hung, sit, sitting, live, living, belong, belonging, serve, served
      - serving, feed, accommodated, come|coming|fall|falling under, sit|sitting|hang|hanging|come|comes off of?, dangling, installed at|on?, provisioned, registered, wired, cabled, fed, feeding, handle, handled, handling, host, hosted, hosting, run, running, own, owned, assigned
      - make|made|making up, end up, located, mapped, map, associated, linked, tied, part of, member, reside, carry
      - carrying, use, using, hold, holding, terminate, land, ride, riding, parent, upstream of, in front of, resolve to
      - correspond, comprise, plugged, hooked up?, depend, rely, fall, go with, cover, manage, managed, parked, ran, remain, remaining, left on, look|looking after

    # People talking
    speaker: ["i, we, i am, my, our, us, someone, somebody"]
    you: ["can|could|would|will|may you|i|we|someone, you, go ahead and, need|want|have|like|going|trying you? to, let me|us"]
    because: ["because, so that|i|we, as i|we, since i|we, in case, before i|we, in order to, since|as it|that was|is, it|which|that|they rather? skew|skews, that|the outage|outages|outlier|outliers skew|skews"]
    thanks: ["thanks, thank you, thx, ty, tia, cheers, tnx, thanks a lot|million, thanks so|very much, thank you so|very much, much appreciated, appreciate it, many thanks"]
    greeting:
      - back from lunch|leave|vacation|holiday, hi, hello, hey, hola, sup, hiya, yo, howdy, greetings, greetings of the day, have a good|nice|great day|night|weekend, dear, hi|hello|hey there|all|team|everyone|again|folks|together
      - good morning|afternoon|evening|day|night all|team|everyone?, morning|afternoon|evening all|team|bot|folks|everyone|guys
    chatter:
      - ticket, case, escalation, escalated, call, calling, caller, complaint, complaining, complain, complained
      - morning|daily|shift|ops|night? meeting|standup|review|deck|slide, report
      - weekly|monthly report|meeting|standup|review|handover|handoff|summary|briefing|deck|slide
      - truck, tech, technician, boss, manager, supervisor, director, vendor, care, field tech|ops|team|crew, ops, noc, dispatch, crew, team
      - asking, asked, says, said, angry, upset, unhappy, furious, waiting, on hold, on the line|phone, coffee, notes
      - take|taking|took over, sat down, i|just got in, clocked in, audit, leadership, management, board, exec, vp, work order, ref, reference
      - guy, woman, swears, claim, insists, heard, a|my day off, was|were|been cut over, cutover, voicemail, colleague, engineer, paper, worksheet, spreadsheet, presentation, write up, writeup, support, trainer, mentor, installer
      - contractor, lineman, notification, evidence, proof, closing out, change request|record, handback, closeout, close out, callback, follow up, followup, paperwork, dashboard, client, user, sticker, sticker|label on the bottom|back|side, agent, make out, lady, gentleman, onsite, on site, at the house now, sanity check, escalating
    chatter.purpose: ["planning, budget, budgeting, purpose, forecasting, procurement, compliance, regulator, the record, job, reply, status page, verification, ticket closure, file, form, route, appendix, scorecard, priority|callback|call list"]
    chatter.account: ["account, acct"]
    # Talk as well, but also the name of a period: "during the maintenance window" is a condition.
    chatter.period: ["maintenance|change window, maintenance, day|night|morning|evening|late|early|swing|graveyard? shift"]
    # Talk, unless it is what is asked for.
    chatter.incident: ["incident, service|network? disruption|interruption, anomaly, downtime"]
    chatter.analysis: ["rca, postmortem, post mortem, incident|outage report"]
    chatter.digest:
      - morning|daily|shift|ops|night? digest|handover|handoff|summary|briefing|recap|sitrep report?, shift? hand over|off
      - morning|daily|shift|ops|night|status report, summarise, summarize, catch|fill me up|in on?, brief me on?, what did i miss
    courtesy:
      - not urgent, why do not you, please, kindly, apologies, sorry to bug|bother|trouble you, no rush|hurry|worries|problem, asap, urgent
      - urgently, quick, quickly, real quick, quick question|one|check|q, question, when you can, if possible, if you can
      - when you get|have a chance|moment|minute|sec|second, if you do not mind, would you mind, by any chance, bot, modembot
      - no double counting, if you would? be so kind, while|whilst you are at it, from? start to finish, ignore|ignoring case, case insensitive, in? decimal|hex, counting this|that one, anyhow, anyway, ugh, hmm, oh, ah, um, uh, so, alright, not again, fyi, lol, mate, man, dude
      - bro, sir, guys, folks, buddy, got it, wow
      - out of curiosity|interest, curious, just curious|checking|wondering, wondering, one more thing|question?
      - for me|us, remind me, do you know, any idea, i wonder, excuse me, never mind, nvm, finally
      - from advance, in advance, hang|hold on, namely, might, shall, bye, goodbye, question mark, full stop, over and out, no doubt
      - i|we think|guess|suppose|believe|reckon|hope, on reflection, on second thought, request you to, do the needful, lovely
      - brilliant, gotcha, gracias, grazie, bedankt, obrigado, obrigada, svp, arigato, dzieki, porfa, por favor, merci, danke, oof, yeesh, sheesh, omg, smh, tbh, ngl, brb, meanwhile, probably nothing?, noted, understood, that help, helpful, ta, best|kind|warm? regards, gentle reminder, er, erm, eh
      - exactly that mac? state, that exact mac? state, hit|affected or not, or not|no, yes or no, separately, for now|starters|completeness|reference|context|contrast, by the way, if so, in that case, is there a|any way to, counted once
      - so i|we can note|log it, or something, like i am new|five, in plain|simple english|words|terms
      - itself|theirs|his|hers included, including|counting itself|theirs|hers, counting that one too?, next door, the needful, help me, be able to, is it possible to, possible, maybe, perhaps, damn, yikes, huh, k, kk
    # It starts a pleasantry that runs to the end of the clause.
    closing:
      - is|are fine|ok|okay with|by me, would|will do|suffice|help, is|are enough|plenty|sufficient, will|would be enough, into|in|to this thread|channel
      - would|will be really|very|most|terribly|super? great|good|useful|helpful|nice|handy|lovely|appreciated|fine|ideal
    interjection: ["well, best, great, cool, nice, perfect, wait, interesting, next, lastly, excellent, awesome"]
    interjection.well: ["fine, good"]
    filler:
      - me, can, could, would, will, should, if any, whether, up, back, some, such, here, so far, thus far, to|until date, consider, is|are? required|needed
      - are we talking about?, out there, landed, fell, came, lasted, going by the latest links|evidence, deployed, impaired, individual, separate, actual, raw, exact, at all
      - polled, looking, fire, even, really, already, simply, basically, very, specific, particular, respective, relevant, related, corresponding
      - seen, saw, seeing, showing, showed, shown, logging, recorded, reporting, observed
      - throw, throwing, threw, thrown, take, taking, took, taken, getting, experience, experienced, experiencing
      - suffer, suffered, suffering, generate, generated, generating, produced, producing, raised, racked|rack|racking up
      - occur, occurred, occurring, happen, happened, happening, went, go, going, gone, been|go|gone|went through
      - hitting, receive, received, sent, sending, encounter, encountered, trigger, triggered, fired, caught, catch
      - come|came|coming in|through|up, come|came out at|as, popped|pop|popping up?, showed|shown|showing up, turn|turned up, exist, found
      - picked|pick up, ran|run|running into, clocked, accumulate, accumulated, exhibit, exhibited, exhibiting, posted, emitted, spat
      - spit|spitting out?, put|putting out, spewing, spamming, giving, gave, made, make, making, doing, done, faced, face, facing
      - learned, learnt, pile|piling up, captured, collected, stored, detected, appeared, flagged, coming, eat, listed, known, know about|of, available
      - anywhere, in the|our data|store|database|system, earlier, inclusive, inclusively, period, span
      - docsis, cable, named, id, worth of, figure, stats, result, data, table, local, local time, my|our time, side
      - a lot|bunch of, come|came back with, like, look like, keep, kept, keeping, stuff, thing, bit, part, sort of, of any sort, at least once, basis, elapsed
      - newest|latest first, information, amount, underlying, contributing, aforementioned, given
      - day? boundary, time zone, timezone, tz, whose text|message|description, in the|their text|message|description
      - whatever, whichever, incurred, underwent, undergo, undergone, endured, registering, tripped, tripping
      - chalked|clocked|piled|stacked|ran|run|rang|racked up, coughed|cough|coughing up, kicked|kick|kicking up, ate
      - cropped up, come|came across, arose, arisen, took|taken|take place, transpired, written, wrote, emit, emitting
      - affecting, attributable, attributed, pertaining, relating, originating, originate, originated, on file, on the books, marked|listed|logged down as
      - classified, classed, labelled, labeled, tagged, marked, categorised, categorized, witnessed, noticed, spotted
      - cumulative, cumulatively, net, physical, respectively, accordingly
      - roughly speaking, literally, honestly, of note, as a whole, at large, going on
      - write, writes, writing, write to, drag|dragged on, your
      - rundown, run down, looking like, copped, cop, copping, itself, themselves, totally, completely, entirely, qualify, whereby, picture, idea, snapshot, overview, look, peek, copy, answer, whatsoever, ever so

    # What is not answered
    action:
      - move, migrate, failover, fail over, rehome, provision, reprovision, deprovision, disable, enable, block, unblock, shut, shutdown, kick
      - delete, wipe, purge, upgrade, downgrade, push, flash, ping, disconnect, suspend, turn off|on, reinit
      - reinitialize, deregister, reload, configure, reconfigure, schedule, book, create, open a, close, roll a, send a, send it|him|her|them a
      - silence, cancel, refund, credit, activate, deactivate, force, factory reset, kill, apply, update, assign, reassign, adjust
      - roll|revert it|them|that|those all? back, rollback, make|do a? restart|reboot|reset of|on|to, change|switch|move his|her|their|its channel|frequency, bump the log level, set the log level
      - text|email|notify|page him|her|them|the|all
    action.repair: ["fix, repair"]
    unavailable:
      - spectrum, constellation, cpu, memory usage, eta, gb, data usage, how much data, sla credit, dollar
      - credit card, bill, billing, invoice, payment, paid, pay, balance, owe, overdue, price, cost, revenue, contract, subscription
      - speed, throughput, bandwidth, latency, utilization, utilisation, traffic, temperature, packet loss, tier
      - street|home|service|postal address, phone number, email, customer|subscriber|account name|number, name on the account, account holder name?, password, zip
      - firmware version, model, serial number?, manufacturer, brand, weather, rain, raining, mile, km, trouble|open ticket
      - people live|living, website, web site, browsing, optical, churned, on call, gate code, call|care queue
    unsupported:
      - range of, ratio, percentile, p90, p95, p99, standard deviation, stddev, variance, correlate, correlation
      - originally, previously, formerly, used to be, consecutive, in a row
    unsupported.future: ["tomorrow, next week|month"]
    versus: ["how does|do|did that|this|it compare, compare, compared, comparison, versus, vs, side by side, stack|measure up, next|relative to"]
    restrictor:
      - while, whilst, whenever, unless, provided, near, due to, because of, caused by, as long as
    if: ["if, even if"]

  # How a phrase of any role can be used. "..." stands for the rest of the phrase, if there is any.
  uses:
    person: ["customer, cust, subscriber, sub, he, him, his, she, her, they, them, their"]  # who "has called", as well as a modem
    trouble: ["problem, problems, issue, issues, trouble, acting|playing up, misbehaving"]  # of one modem, its card
    recovery: ["not|never back|recovered|came|made ..., has|have|did not ..."]  # a state that speaks of an incident
    wellness: ["ok, okay, fine, good, healthy, stable, clean, behaving, all right"]
    order: ["reboot, reset, restart, bounce, power cycle"]  # to the network, as well as an event
    goal: ["investigate, analyse|analyze ..., look|dig|check into, get to the bottom of, deep dive ..., work|figure out what ..."]
    alone: ["is it|this|that just|only him|her|them|me, isolated"]  # a part of a goal
    imperative: ["show|give|pull|display|dump|get|fetch|grab|need|bring|provide|send ..."]
    wish: ["want|wants|wanted|need|needs|care|cares|interested|like|likes|looking|require|requires ..., would like ..."]
    # A choice between the home and the plant, or one `side` alone, asks for a modem's card.
    home: ["home, house, installer, property, door, new modem, building, store, shop, truck, premise, drop, inside, wiring, customer, them, him, her, theirs, their|his|her issue|problem|fault|place|side|end|line|equipment|gear|kit|modem, the modem"]
    plant: ["plant, network, neighborhood, neighbourhood, node, street, outside, area, hardline, feeder, tap, line|plant|maintenance crew|tech, known issue, we, us, ours, our side|end|fault|problem|line|cable, provider, isp"]
    side: ["on their|our|his|her side|end, it|this|that their|our|his|her side|end, our side|end ok|okay|good|fine, at|on the customer 's side|end, it his|her|their equipment|gear|router, this|that|it one? on us, it is us, at|in|inside their|his|her|the home|house|premises, send|roll|dispatch a truck|tech, their|his|her line|connection|signal look|looks|seem? ok|okay|good|fine|alright|healthy"]
    verb: ["lost|lose|losing|went|fell|not|unable|failed|dropped|came|changed ..."]

  # Words that could mean several things, with the meanings that are offered.
  ambiguous:
    "timeout, time out": [T3 timeouts, T4 timeouts, "T3, T4 or MDD timeouts"]
    "dhcp event|log|line|message|activity": [DHCP failures, DHCP renewals, DHCP failures or DHCP renewals]
    "dropped, dropping, dropout, disconnected, flapping, flapped": [sync losses, T4 timeouts, reboots]
    "alarm": [faults, errors, critical events]

  zones:
    UTC: ["utc, gmt, zulu, z"]
    America/New_York: ["et, est, edt, eastern, new york, ny, east coast"]
    America/Chicago: ["ct, cst, cdt, central, chicago"]
    America/Denver: ["mt, mst, mdt, mountain, denver"]
    America/Los_Angeles: ["pt, pst, pdt, pacific, los angeles, west coast"]
    Europe/London: ["bst, london, uk, british, irish"]
    Europe/Berlin: ["cet, cest, berlin, central european, paris, amsterdam"]
    Asia/Kolkata: ["ist, india"]
    Asia/Shanghai: ["beijing, china"]
    Asia/Tokyo: ["jst, tokyo"]
    Australia/Sydney: ["aest, aedt, sydney"]
