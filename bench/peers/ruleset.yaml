# Those of toolpact's rules that the stock functions of Spectral and vacuum can express.
rules:
  name-illegal:
    description: The name has characters that a browser refuses.
    given: $.tools[*].name
    then: {function: pattern, functionOptions: {match: '^[\w.-]+$'}}
  name-too-long:
    description: The name is over budget.
    given: $.tools[*].name
    then: {function: length, functionOptions: {max: 30}}
  description-missing:
    description: The tool has no description.
    given: $.tools[*]
    then: {field: description, function: truthy}
  description-too-long:
    description: The description is over budget.
    given: $.tools[*].description
    then: {function: length, functionOptions: {max: 500}}
  description-placeholder:
    description: The description is a placeholder.
    given: $.tools[*].description
    then: {function: pattern, functionOptions: {notMatch: '^(TODO|TBD)'}}
  param-undescribed:
    description: A parameter has no description.
    given: $.tools[*].inputSchema.properties[*]
    then: {field: description, function: truthy}
  param-description-too-long:
    description: A parameter's description is over budget.
    given: $.tools[*].inputSchema.properties[*].description
    then: {function: length, functionOptions: {max: 150}}
  schema-open:
    description: The schema does not say whether it takes other keys.
    given: $.tools[*].inputSchema
    then: {field: additionalProperties, function: defined}
