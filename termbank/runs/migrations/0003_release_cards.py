"""Cards have moved to the review app."""

from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0002_adopt_cards'),
        ('runs', '0002_rename_card_tables'),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel(
                    name='Proposal',
                ),
                migrations.DeleteModel(
                    name='Candidate',
                ),
            ],
        ),
    ]
