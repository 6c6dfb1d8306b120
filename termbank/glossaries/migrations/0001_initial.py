"""Declares the table that the corpora app made."""

import django.db.models.deletion
import termbank.corpora.models
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('auth', '__first__'),
        ('banks', '0001_initial'),
        ('corpora', '0002_rename_glossary_table'),
        ('jobs', '0001_initial'),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name='GlossaryImport',
                    fields=[
                        ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                        ('name', models.CharField(max_length=255)),
                        ('file', models.FileField(upload_to=termbank.corpora.models.upload_path)),
                        ('size', models.PositiveBigIntegerField(default=0)),
                        ('format', models.CharField(blank=True, max_length=20)),
                        ('layout', models.JSONField(blank=True, default=dict, help_text='How a table is read.')),
                        ('report', models.JSONField(blank=True, default=dict, help_text='What would change, or what did.')),
                        ('conflicts', models.CharField(choices=[('keep', "Keep the bank's values, and add other translations as synonyms"), ('replace', "Take the file's values"), ('skip', 'Leave those entries as they are')], default='keep', max_length=10)),
                        ('state', models.CharField(choices=[('preview', 'Not imported yet'), ('imported', 'Imported'), ('undone', 'Undone')], default='preview', max_length=10)),
                        ('batch', models.UUIDField(default=uuid.uuid4, help_text="Marks its changes in the bank's history.")),
                        ('created_at', models.DateTimeField(auto_now_add=True)),
                        ('bank', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='glossary_imports', to='banks.bank')),
                        ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                        ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                    ],
                    options={
                        'ordering': ['-id'],
                    },
                ),
            ],
        ),
    ]
