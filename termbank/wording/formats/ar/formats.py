# As browsers write numbers in Arabic, so that a page and its scripts agree.
DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
