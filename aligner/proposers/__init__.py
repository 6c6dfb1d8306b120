"""One module for each kind of input. Each shortlists pairs, gathers evidence and gives cards."""
