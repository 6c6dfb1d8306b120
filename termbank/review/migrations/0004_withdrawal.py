from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0003_call_a_card_a_card'),
    ]

    operations = [
        migrations.AddField(
            model_name='batch',
            name='withdrawal',
            field=models.UUIDField(blank=True, null=True),
        ),
    ]
