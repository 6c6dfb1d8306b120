from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('banks', '0004_reinstating'),
    ]

    operations = [
        migrations.AddField(
            model_name='bank',
            name='sign_off',
            field=models.BooleanField(default=False, verbose_name='require sign-off'),
        ),
        migrations.AddField(
            model_name='change',
            name='reason',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='membership',
            name='approves',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name='term',
            name='proposed',
            field=models.JSONField(blank=True, default=dict, verbose_name='Drafted change'),
        ),
        migrations.AddField(
            model_name='term',
            name='waits',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name='change',
            name='action',
            field=models.CharField(choices=[('add', 'Added'), ('accept', 'Accepted in review'), ('reinstate', 'Acceptance back in force'), ('edit', 'Edited'), ('approve', 'Approved'), ('reject', 'Rejected'), ('import', 'Imported'), ('enrich', 'Enriched'), ('merge', 'Merged'), ('split', 'Split'), ('delete', 'Deleted'), ('restore', 'Restored'), ('revert', 'Reverted'), ('undo', 'Undone')], max_length=10),
        ),
        migrations.AddIndex(
            model_name='term',
            index=models.Index(condition=models.Q(('waits', True)), fields=['bank', 'language', 'concept'], name='waiting_terms'),
        ),
    ]
