"""A small compiler from an operator's words to a Query: tokenise, tag, split into clauses, compose."""
