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
    aliases: [eventid, evid]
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
    aliases: ["hour|time of the? day"]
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

# Tags in which a modem describes itself. They are labels, and so apply to all of that modem's lines.
self_labels: [CM-VER, CM-QOS, sysDescr]

# Headings that mean the same in an inventory. A label with any of these names answers to the others.
label_synonyms:
  - [vendor, manufacturer, maker, make, brand, oem, modem vendor, who makes, who made]
  - [model, modem model, model name, model number, hardware model]
  - [firmware, firmware version, fw, fw version, software, software version, sw version, sw rev, code version]
  - [account, acct, account number, acct number, account no, account id, customer number, subscriber id]
  - [address, street address, service address, home address, postal address, street]
  - [service tier, tier, service class, class of service, customer type, segment]
  - [CM-VER, docsis version, docsis]
  - [serial, serial number]
  - [phone, phone number, telephone]
  - [zip, zip code, postcode, postal code]
  - [customer name, subscriber name, account name]
