import django.db.models.deletion
import termbank.corpora.models
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('banks', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Corpus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(choices=[('parallel', 'Parallel text'), ('comparable', 'Comparable text'), ('lists', 'Term lists')], max_length=12)),
                ('source_language', models.CharField(max_length=35)),
                ('target_language', models.CharField(max_length=35)),
                ('visible', models.BooleanField(default=False, help_text='It holds a finished file, so runs may use it.')),
                ('deleted', models.BooleanField(default=False, help_text='A worker is removing it.')),
                ('segment_count', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('bank', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='corpora', to='banks.bank')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name_plural': 'corpora',
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('file', models.FileField(blank=True, upload_to=termbank.corpora.models.upload_path)),
                ('sha256', models.CharField(db_index=True, max_length=64)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('format', models.CharField(blank=True, max_length=20)),
                ('language', models.CharField(blank=True, help_text='Blank when the file holds both languages.', max_length=35)),
                ('similarity', models.FloatField(blank=True, help_text='To the proposed translation.', null=True)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('unaligned', 'To be aligned'), ('ready', 'Imported'), ('failed', 'Not imported')], default='waiting', max_length=10)),
                ('message', models.TextField(blank=True, help_text='Why it failed, or what to know about how it was read.')),
                ('segment_count', models.PositiveIntegerField(default=0)),
                ('set_aside', models.JSONField(blank=True, default=dict, help_text='Count and examples for each reason.')),
                ('sentences', models.JSONField(blank=True, default=list, help_text='Held here until they are aligned.')),
                ('indexed', models.BooleanField(default=False)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='corpora.corpus')),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('translation', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='original', to='corpora.document')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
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
        migrations.CreateModel(
            name='Posting',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.BigIntegerField(db_index=True, help_text='A hash of the bank, the language and the word.')),
                ('block', models.PositiveIntegerField()),
                ('places', models.BinaryField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpora.document')),
            ],
        ),
        migrations.CreateModel(
            name='Segment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('source', models.TextField(blank=True)),
                ('target', models.TextField(blank=True)),
                ('document', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='corpora.document')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('document', 'position'), name='one_segment_a_position')],
            },
        ),
    ]
