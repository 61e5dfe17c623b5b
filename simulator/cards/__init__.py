"""What any card game can be built from.

A game gives the card language a `Vocabulary` (verbs, types, counts, events, places and costs, each
with its wordings and its meaning), a function for each verb, and one that counts. Conditions,
choices, costs, subjects, scaling, dice, copying and chains come with the language.

`grammar` parses a clause, keeping every way to read it. `clauses` and `reading` make that the
`Text` of `vocabulary`, or refuse it, and `meaning` reads it back in plain English. `steps`
assembles it into the rules' record, so an edit compiles nothing. Jumps only go forwards, so a text
always ends. `interpreter` resolves it, or foresees what it would bring.
"""
