"""Glossary imports move to an app of their own: their table takes its name."""

from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0001_initial'),
    ]

    operations = [
        migrations.AlterModelTable(
            name='glossaryimport',
            table='glossaries_glossaryimport',
        ),
    ]
