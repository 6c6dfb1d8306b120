"""What seeds teach: a space of their own and a lexicon, checked on held-back seeds and kept until the seeds change."""
