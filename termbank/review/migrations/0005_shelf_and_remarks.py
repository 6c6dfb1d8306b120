"""Replaced cards are kept on a shelf, and the two notes that runs wrote in English become codes."""

from django.db import migrations, models

NOTES = {
    "This term is in the bank, and the text suggests another translation.": "in-bank",
    "This term was reviewed before, and now has a new proposal.": "reviewed",
}


def notes_to_codes(apps, schema_editor):
    for note, code in NOTES.items():
        cards = apps.get_model("review", "Card").objects.filter(note=note)
        cards.update(note="", remark={"code": code, "term": ""})


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0004_withdrawal'),
    ]

    operations = [
        migrations.AddField(
            model_name='card',
            name='remark',
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name='card',
            name='shelved',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='card',
            name='stands_for',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.RunPython(notes_to_codes),
    ]
