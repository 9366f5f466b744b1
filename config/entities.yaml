# The things that logs name. docs/configuration.md explains each key.
# `level` orders the topology: below 0 is behind a modem, above 0 is a place that holds modems.
# In an alias, "a|b" gives alternatives for one word and "word?" makes it optional. Plurals are implied.
entities:
  cpe_ip:
    label: CPE IP
    plural: CPE IPs
    format: ip
    level: -2
    aliases:
      - cpe|customer|cust|router|subscriber|sub|client|wan|public ip|ipv4|ipv6 address?
      - customer|subscriber v4|v6 address
      - cpe|router address
    fields: [CpeIpAddress, CpeIp]
    patterns: ['subscriberIP=([0-9a-fA-F:.]+)']
  cpe_mac:
    label: CPE
    plural: CPEs
    format: mac
    level: -1
    aliases:
      - cpe|router mac?
      - cpe|router mac address
      - cpe|customer device|equipment|router|gear
      - device|client mac address?
    fields: [CpeMacAddress, CpeMac]
  cm_ip:
    label: modem IP
    plural: modem IPs
    format: ip
    level: -1
    one_per_modem: true
    aliases:
      - cable? modem|cm management? ip address?
      - management|mgmt|hfc ip|address address?
    fields: [CmIpAddress, CmIp]
  sf_id:
    label: service flow
    plural: service flows
    format: number
    level: -1
    aliases:
      - service flow id?
      - sfid
      - sf id?
    fields: [SfId, SfIds, UsSfId, DsSfId]
  cm_mac:
    label: modem
    plural: modems
    format: mac
    level: 0
    aliases:
      - cable? modem|cm mac? address?
      - sub|subscriber|customer|cust|home|household|box|gateway|cablemodem|cmmac|unit
      - customer|subscriber|sub modem|cm
      - hfc mac
      - emta
    fields: [CM-MAC, CmMacAddress]
    patterns:
      - '/CM/\{?([0-9a-fA-F:.-]{12,17})'
      - 'cmMac: ([0-9a-fA-F:.-]{12,17})'
      - '[Cc]able [Mm]odem <?([0-9a-fA-F][0-9a-fA-F:.-]{10,15}[0-9a-fA-F])\b'
  rpd:
    label: RPD
    plural: RPDs
    format: upper_name
    level: 1
    aliases:
      - rpd name|node?
      - rpdname
      - fiber|fibre|optical|rphy? node name?
      - remote phy device|node?
    fields: [RpdName]
  md_id:
    label: MAC domain
    plural: MAC domains
    format: domain_id
    level: 2
    aliases:
      - mac? domain id|name?
      - md id?
      - mdid|mdname|macdomain
    fields: [MdId, MdName]
    patterns: ['/MD/\{?(\w+)', 'mdId: (\w+)']
  pod:
    label: pod
    plural: pods
    level: 3
    aliases:
      - vcmts|k8s|kubernetes? pod name?
    fields: [pod_name]
  cmts:
    label: CMTS
    plural: CMTSes
    format: mac_or_name
    level: 4
    aliases:
      - cmts|ccap|vcmts|cmtss mac|chassis?
      - chassis
    fields: [CMTS-MAC]
  package:
    label: package
    plural: packages
    aliases: [package]
    fields: [Package]
