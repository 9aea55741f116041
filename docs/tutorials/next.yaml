{ schema: olm.package, name: kettle, defaultChannel: stable }
---
schema: olm.channel
package: kettle
name: stable
entries:
  - { name: kettle.v1.2.0, replaces: kettle.v1.1.0 }
  - { name: kettle.v2.0.0, replaces: kettle.v1.2.0 }
---
schema: olm.bundle
package: kettle
name: kettle.v1.2.0
image: registry.example/kettle-bundle:1.2.0
properties: [{ type: olm.package, value: { packageName: kettle, version: 1.2.0 } }]
---
schema: olm.bundle
package: kettle
name: kettle.v2.0.0
image: registry.example/kettle-bundle:2.0.0
properties: [{ type: olm.package, value: { packageName: kettle, version: 2.0.0 } }]
