"""Glossary imports have moved to an app of their own."""

from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0002_rename_glossary_table'),
        ('glossaries', '0001_initial'),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name='GlossaryImport',
                ),
            ],
        ),
    ]
