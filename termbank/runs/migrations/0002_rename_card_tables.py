"""Cards move to the review app: their tables take its names."""

from django.db import migrations


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0001_initial'),
        ('runs', '0001_initial'),
    ]

    operations = [
        migrations.AlterModelTable(
            name='candidate',
            table='review_card',
        ),
        migrations.AlterModelTable(
            name='proposal',
            table='review_proposal',
        ),
    ]
