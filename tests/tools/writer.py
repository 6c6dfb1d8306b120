"""Run by the Python that comes with LibreOffice: print what Writer's proofreader says of a text.

writer.py PIPE LOCALE TEXT
"""

import json
import os
import sys
import time

import uno
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import Locale


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError


pipe, locale, text = sys.argv[1:]
office = connect(pipe)
locale = Locale(*locale.split("-"), "")
checker = office.ServiceManager.createInstanceWithContext("org.openoffice.lingu.LanguageToolGrammarChecker", office)
errors = checker.doProofreading("1", text, locale, 0, len(text.encode("utf-16-le")) // 2, ()).aErrors
found = [[error.nErrorStart, error.nErrorLength, error.aShortComment, list(error.aSuggestions)] for error in errors]
print(json.dumps({"offered": checker.hasLocale(locale), "errors": found}), flush=True)
os._exit(0)  # the bridge crashes in an orderly exit
