from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('banks', '0003_vouched'),
    ]

    operations = [
        migrations.AlterField(
            model_name='change',
            name='action',
            field=models.CharField(choices=[('add', 'Added'), ('accept', 'Accepted in review'), ('reinstate', 'Acceptance back in force'), ('edit', 'Edited'), ('import', 'Imported'), ('enrich', 'Enriched'), ('merge', 'Merged'), ('split', 'Split'), ('delete', 'Deleted'), ('restore', 'Restored'), ('revert', 'Reverted'), ('undo', 'Undone')], max_length=10),
        ),
    ]
