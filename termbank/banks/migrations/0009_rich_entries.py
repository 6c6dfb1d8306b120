import django.db.models.deletion
import django.utils.timezone
import termbank.banks.models
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('banks', '0008_count_steps'),
    ]

    operations = [
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('target', models.CharField(max_length=200)),
                ('relation', models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name='ListChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('username', models.CharField(max_length=150)),
                ('before', models.JSONField(null=True)),
                ('after', models.JSONField(null=True)),
                ('renamed', models.JSONField(default=dict)),
                ('joins', models.BooleanField(default=False)),
                ('batch', models.UUIDField(default=uuid.uuid4)),
                ('undone', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name='Picture',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('address', models.CharField(max_length=60)),
                ('file', models.FileField(upload_to=termbank.banks.models.picture_path)),
            ],
        ),
        migrations.AddField(
            model_name='concept',
            name='merged_into',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='banks.concept'),
        ),
        migrations.AlterField(
            model_name='change',
            name='action',
            field=models.CharField(choices=[('add', 'Added'), ('accept', 'Accepted in review'), ('reinstate', 'Acceptance back in force'), ('edit', 'Edited'), ('approve', 'Approved'), ('reject', 'Rejected'), ('import', 'Imported'), ('enrich', 'Enriched'), ('rename', 'Field or domain renamed'), ('merge', 'Merged'), ('split', 'Split'), ('delete', 'Deleted'), ('restore', 'Restored'), ('revert', 'Reverted'), ('undo', 'Undone')], max_length=10),
        ),
        migrations.AddIndex(
            model_name='concept',
            index=models.Index(condition=models.Q(('merged_into__isnull', False)), fields=['merged_into'], name='merged_concepts'),
        ),
        migrations.AddField(
            model_name='link',
            name='bank',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='banks.bank'),
        ),
        migrations.AddField(
            model_name='link',
            name='concept',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='banks.concept'),
        ),
        migrations.AddField(
            model_name='listchange',
            name='bank',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='list_changes', to='banks.bank'),
        ),
        migrations.AddField(
            model_name='picture',
            name='bank',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pictures', to='banks.bank'),
        ),
        migrations.AddIndex(
            model_name='link',
            index=models.Index(fields=['bank', 'target'], name='banks_link_bank_id_4f9c72_idx'),
        ),
        migrations.AddConstraint(
            model_name='picture',
            constraint=models.UniqueConstraint(fields=('bank', 'address'), name='one_picture_per_address'),
        ),
    ]
