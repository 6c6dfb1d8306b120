from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0006_search_decisions_and_add_steps'),
    ]

    operations = [
        migrations.AddField(
            model_name='card',
            name='acronym',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='card',
            name='definition',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='card',
            name='definition_source',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='card',
            name='full_form',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='decision',
            name='definition',
            field=models.TextField(blank=True),
        ),
    ]
