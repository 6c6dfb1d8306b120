from django.utils.translation import gettext_lazy as _

from termbank.jobs.registry import handler
from termbank.tools.addresses import KIND, write_file

handler(KIND, title=_("Writing the file of a glossary address"))(write_file)
