# What can be asked about a line, apart from its entities and the fields that ingest finds by itself.
# docs/configuration.md explains each key.
columns:
  kind:
    label: kind
    plural: kinds
    sql: line.kind
  severity:
    label: severity
    plural: severities
    sql: line.severity
  event_id:
    label: event id
    plural: event ids
    aliases: [event id, eventid, evid]
    sql: if(line.event_id = 0, '', toString(line.event_id))
  message:
    label: message pattern
    plural: message patterns
    aliases: ["message|log? pattern|template", "message|msg text|type"]
    sql: line.message
  raw:
    label: raw line
    plural: raw lines
    aliases: ["raw|full|whole|original|verbatim log? line|text|log|message|row|entry"]
    sql: line.raw
  hour_of_day:
    label: hour of the day
    plural: hours of the day
    aliases: ["hour|time of the? day", "what time of the? day"]
  weekday:
    label: day of the week
    plural: days of the week
    aliases: ["day of the? week", dow]

  channel:
    label: channel
    plural: channels
    type: number
    aliases: ["channel|chan|ch id?"]
    fields: [UcId, UcIdList, DcId, DcIdList, ChannelId, Channel, channel]
    patterns: ['Chan(?:nel)? ?ID ?[:=] ?([0-9][0-9 ]*)', '(?:up|down)stream channel ([0-9]+)']
  ds_channel:
    label: downstream channel
    plural: downstream channels
    type: number
    aliases: ["downstream|ds channel|chan|ch id?"]
    fields: [DcId, DcIdList]
    patterns:
      - 'DS Chan(?:nel)? ?ID ?[:=] ?([0-9][0-9 ]*)'
      - 'Event Type Code: (?:1|2|4|5|16|17|18|20|21|22|23|24); Chan ID: ([0-9][0-9 ]*)'
      - 'downstream channel ([0-9]+)'
  us_channel:
    label: upstream channel
    plural: upstream channels
    type: number
    aliases: ["upstream|us channel|chan|ch id?"]
    fields: [UcId, UcIdList]
    patterns:
      - 'US Chan(?:nel)? ?ID ?[:=] ?([0-9][0-9 ]*)'
      - 'Event Type Code: (?:6|7|8|25); Chan ID: ([0-9][0-9 ]*)'
      - 'upstream channel ([0-9]+)'
  cm_status:
    label: CM-STATUS code
    plural: CM-STATUS codes
    type: number
    aliases: ["cm status event? type? code?", event type code]
    patterns: ['Event Type Code: ?([0-9]+)', 'kCmEv\w+\(([0-9]+)\)']
  previous_profile:
    label: previous profile
    plural: previous profiles
    patterns: ['Previous Profile: ([0-9 ]*[0-9])']
  new_profile:
    label: new profile
    plural: new profiles
    patterns: ['New Profile: ([0-9 ]*[0-9])']

  # Of a modem's polls. Words for the states themselves, such as "down", are in vocabulary.yaml.
  state:
    table: readings
    label: state
    plural: states
    values: [online, offline, stuck, partial]
    aliases: ["online state|status", "modem state"]
  mac_state:
    table: readings
    label: MAC state
    plural: MAC states
    aliases: ["mac|registration|reg state|status"]
  since:
    table: readings
    type: time
    label: state change
    plural: state changes
  last_seen:
    table: readings
    type: time
    label: last evidence
    plural: last evidence
  out_of_spec:  # the names of the levels that are
    table: readings
    label: level out of spec
    plural: levels out of spec
  polled_channel:
    table: readings
    label: polled channel
    plural: polled channels
  us_snr:
    table: readings
    type: number
    unit: dB
    usual: mean
    worst: low
    low: 27
    label: upstream SNR
    plural: upstream SNRs
    aliases: ["upstream|us|return? snr, return path snr", "upstream|us mer", "upstream|us? signal to noise ratio?"]
  us_rx_power:
    table: readings
    type: number
    unit: dBmV
    usual: mean
    worst: low
    label: upstream receive power
    plural: upstream receive powers
    aliases: ["upstream|us|cmts rx|receive power|level?"]
  us_tx_power:
    table: readings
    type: number
    unit: dBmV
    usual: mean
    low: 35
    high: 52
    label: upstream transmit power
    plural: upstream transmit powers
    aliases: ["upstream|us? tx|transmit|transmitting|transmitted|transmitter power|level?", "upstream|us|return power|level", "pushing"]
  ds_power:
    table: readings
    type: number
    unit: dBmV
    usual: mean
    worst: low
    low: -12
    high: 15
    label: downstream power
    plural: downstream powers
    aliases: ["downstream|ds|forward rx|receive? power|level", "downstream|ds? rx", "rx|receive|receiving power|level", receiving]
  ds_mer:
    table: readings
    type: number
    unit: dB
    usual: mean
    worst: low
    low: 33
    label: downstream MER
    plural: downstream MERs
    aliases: ["downstream|ds? mer|rxmer", "downstream|ds snr"]
  uncorrectables:  # a counter: each increase counts at the later poll
    table: readings
    type: number
    unit: codewords
    label: uncorrectables
    plural: uncorrectables
    aliases: ["uncorrectable codeword|error?"]

  # Of an incident. Words for the causes are in vocabulary.yaml.
  cause:
    table: incidents
    label: cause
    plural: causes
    values: [outage, upstream_noise, downstream_impairment, power, provisioning, drop_or_home, shared_label, unknown]
  element:
    table: incidents
    label: element
    plural: elements
  start:
    table: incidents
    type: time
    label: start time
    plural: start times
    aliases: [onset]
  end:
    table: incidents
    type: time
    label: end time
    plural: end times
    aliases: ["recovery|restore|restoration|clear time"]
  open:
    table: incidents
    label: open state
    plural: open states
    values: ["yes", "no"]
  duration:
    table: incidents
    type: number
    unit: minutes
    label: duration
    plural: durations
  modems_affected:
    table: incidents
    type: number
    unit: modems
    label: incident size
    plural: incident sizes
  customer_minutes:
    table: incidents
    type: number
    unit: minutes
    label: customer minutes
    plural: customer minutes
    aliases: ["lost? customer|subscriber|sub|modem minute lost?", "customer|subscriber minute were|was|are lost, customer|subscriber minute did we|it|that lose|cost, cost us? in customer|subscriber minute"]

# Tags in which a modem describes itself. They are labels, and so apply to all of that modem's lines.
self_labels: [CM-VER, CM-QOS, sysDescr]

# Headings that mean the same in an inventory. A label with any of these names answers to the others.
label_synonyms:
  - [vendor, manufacturer, maker, make, the make, brand, oem, modem vendor, who makes, who made, who manufactures]
  - [model, modem model, model name, model number, hardware model, kind of modem, type of modem, modem type]
  - [firmware, firmware version, fw, fw version, software, software version, software build, firmware build, sw version, sw rev, code version]
  - [account, acct, account number, acct number, account no, account id, customer number, subscriber id]
  - [address, street address, service address, install address, home address, postal address, street]
  - [service tier, tier, service class, class of service, class, customer type, segment]
  - [CM-VER, docsis version, docsis]
  - [serial, serial number]
  - [phone, phone number, telephone]
  - [zip, zip code, postcode, postal code]
  - [customer name, subscriber name, account name]
