# yaml-language-server: $schema=../../schemas/domain.json
# A guard outranks approval: a proposal that the person accepts can still be refused.
toolpact: 1
name: classifier
state:
  categories: [tech, sports, business, entertainment, science]
  classified: []
view: {latest: null}

invariants:
  only_the_person_classifies: actor == 'person' || state.classified == before.classified
  every_category_is_known: state.classified.all(item, item.category in state.categories)

guards:
  text_not_blank:
    require: input.text.trim() != ''
    code: BLANK_TEXT
    message: the text is blank
    recovery: Give some text to classify.
  known_category:
    require: input.category in state.categories
    code: UNKNOWN_CATEGORY
    message: ${input.category} is not one of ${state.categories.join(', ')}
    recovery: Propose one of those categories.

effects:
  listCategories:
    untrusted: true
    result:
      categories: ${state.categories}
      waiting: ${values(state.intents).filter(intent, intent.status == 'open').map(intent, intent.input)}

  classifyText:
    approval: true
    inputs: {text: string, category: string}
    steps:
      - guard: [text_not_blank, known_category]
      - append:
          state.classified: ${input}
    view:
      latest: ${input.category}
    result: ${input}
