"""A run records why terms got no card."""

from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('runs', '0003_release_cards'),
    ]

    operations = [
        migrations.AddField(
            model_name='run',
            name='withheld',
            field=models.JSONField(blank=True, default=dict),
        ),
    ]
