"""Part of speech, gender, number and case for every token.

A lexical network tags all tokens from their spelling and their neighbours'. A head on the encoder reads a few
short passages for each doubtful word form, and what it finds there counts wherever the form stands.
"""
