"""Cards move to the review app: it declares the tables that are there."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0001_initial'),
        ('runs', '0002_rename_card_tables'),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name='Card',
                    fields=[
                        ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                        ('text', models.TextField()),
                        ('key', models.CharField(blank=True, max_length=500)),
                        ('lemma', models.TextField(blank=True)),
                        ('pos', models.CharField(blank=True, max_length=20)),
                        ('gender', models.CharField(blank=True, max_length=20)),
                        ('frequency', models.PositiveIntegerField(default=0)),
                        ('corpus_idf', models.FloatField(blank=True, null=True)),
                        ('general_idf', models.FloatField(blank=True, null=True)),
                        ('variants', models.JSONField(blank=True, default=dict)),
                        ('example', models.TextField(blank=True)),
                        ('confidence', models.FloatField(default=0)),
                        ('segments', models.JSONField(blank=True, default=list)),
                        ('source_language', models.CharField(max_length=35)),
                        ('target_language', models.CharField(max_length=35)),
                        ('folded', models.TextField(blank=True)),
                        ('words', models.PositiveSmallIntegerField(default=1)),
                        ('termhood', models.FloatField(default=1)),
                        ('signals', models.JSONField(blank=True, default=dict)),
                        ('vector', models.BinaryField(blank=True, default=b'')),
                        ('note', models.TextField(blank=True)),
                        ('state', models.CharField(choices=[('hidden', 'Hidden'), ('pending', 'Pending'), ('accepted', 'Accepted'), ('rejected', 'Rejected'), ('flagged', 'Flagged')], default='hidden', max_length=10)),
                        ('bank', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cards', to='banks.bank')),
                        ('run', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='cards', to='runs.run')),
                    ],
                    options={
                        'indexes': [models.Index(fields=['bank', 'source_language', 'target_language', 'state', '-confidence', 'id', 'frequency', 'words', 'pos', 'folded'], name='candidate_queue'), models.Index(fields=['bank', 'source_language', 'target_language', 'key'], name='candidate_key')],
                    },
                ),
                migrations.CreateModel(
                    name='Proposal',
                    fields=[
                        ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                        ('text', models.TextField()),
                        ('key', models.CharField(blank=True, max_length=500)),
                        ('lemma', models.TextField(blank=True)),
                        ('pos', models.CharField(blank=True, max_length=20)),
                        ('gender', models.CharField(blank=True, max_length=20)),
                        ('frequency', models.PositiveIntegerField(default=0)),
                        ('corpus_idf', models.FloatField(blank=True, null=True)),
                        ('general_idf', models.FloatField(blank=True, null=True)),
                        ('variants', models.JSONField(blank=True, default=dict)),
                        ('example', models.TextField(blank=True)),
                        ('confidence', models.FloatField(default=0)),
                        ('segments', models.JSONField(blank=True, default=list)),
                        ('rank', models.PositiveSmallIntegerField(default=0)),
                        ('reasons', models.JSONField(blank=True, default=list)),
                        ('evidence', models.JSONField(blank=True, default=dict)),
                        ('candidate', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='proposals', to='review.card')),
                    ],
                    options={
                        'ordering': ['rank'],
                    },
                ),
                migrations.AlterField(
                    model_name='batch',
                    name='candidate',
                    field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='review.card'),
                ),
                migrations.AlterField(
                    model_name='comment',
                    name='candidate',
                    field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='review.card'),
                ),
                migrations.AlterField(
                    model_name='decision',
                    name='candidate',
                    field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='decisions', to='review.card'),
                ),
                migrations.AlterField(
                    model_name='lease',
                    name='candidate',
                    field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='lease', serialize=False, to='review.card'),
                ),
                migrations.AlterField(
                    model_name='priority',
                    name='candidate',
                    field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='priority', serialize=False, to='review.card'),
                ),
                migrations.AlterField(
                    model_name='skip',
                    name='candidate',
                    field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='skips', to='review.card'),
                ),
            ],
        ),
    ]
