"""An acceptance named the terms that it relied on. Imports now do too, and both name single values."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("banks", "0002_entry_levels")]

    operations = [migrations.RenameField("change", "pair", "vouched")]
