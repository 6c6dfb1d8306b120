"""One name for a card."""

from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0002_adopt_cards'),
        ('runs', '0003_release_cards'),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name='skip',
            name='one_skip_a_person',
        ),
        migrations.RenameField(
            model_name='batch',
            old_name='candidate',
            new_name='card',
        ),
        migrations.RenameField(
            model_name='comment',
            old_name='candidate',
            new_name='card',
        ),
        migrations.RenameField(
            model_name='decision',
            old_name='candidate',
            new_name='card',
        ),
        migrations.RenameField(
            model_name='lease',
            old_name='candidate',
            new_name='card',
        ),
        migrations.RenameField(
            model_name='priority',
            old_name='candidate',
            new_name='card',
        ),
        migrations.RenameField(
            model_name='skip',
            old_name='candidate',
            new_name='card',
        ),
        migrations.RenameField(
            model_name='proposal',
            old_name='candidate',
            new_name='card',
        ),
        migrations.AddConstraint(
            model_name='skip',
            constraint=models.UniqueConstraint(fields=('card', 'user'), name='one_skip_a_person'),
        ),
    ]
