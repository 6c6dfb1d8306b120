from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('banks', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='bank',
            name='analysis',
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name='concept',
            name='definition_source',
            field=models.TextField(blank=True, verbose_name='Source of the definition'),
        ),
        migrations.AddField(
            model_name='concept',
            name='links',
            field=models.JSONField(blank=True, default=dict, verbose_name='Link'),
        ),
        migrations.AddField(
            model_name='concept',
            name='pictures',
            field=models.JSONField(blank=True, default=dict, verbose_name='Picture'),
        ),
        migrations.AddField(
            model_name='concept',
            name='sections',
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name='term',
            name='approval',
            field=models.CharField(blank=True, choices=[('approved', 'Approved'), ('draft', 'Draft')], max_length=10, verbose_name='Approval'),
        ),
        migrations.AddField(
            model_name='term',
            name='approved_by',
            field=models.TextField(blank=True, verbose_name='Approved by'),
        ),
        migrations.AddField(
            model_name='term',
            name='approved_on',
            field=models.TextField(blank=True, verbose_name='Approved on'),
        ),
        migrations.AddField(
            model_name='term',
            name='derived',
            field=models.JSONField(blank=True, default=dict, verbose_name='Derived values'),
        ),
        migrations.AddField(
            model_name='term',
            name='joined',
            field=models.JSONField(blank=True, default=dict, verbose_name='Joined with'),
        ),
        migrations.AddField(
            model_name='term',
            name='region',
            field=models.TextField(blank=True, verbose_name='Region'),
        ),
        migrations.AlterField(
            model_name='concept',
            name='definition',
            field=models.TextField(blank=True, verbose_name='Definition'),
        ),
        migrations.AlterField(
            model_name='concept',
            name='do_not_translate',
            field=models.BooleanField(default=False, verbose_name='Do not translate'),
        ),
        migrations.AlterField(
            model_name='concept',
            name='domain',
            field=models.TextField(blank=True, verbose_name='Domain'),
        ),
        migrations.AlterField(
            model_name='concept',
            name='extra',
            field=models.JSONField(blank=True, default=dict, verbose_name='Other fields'),
        ),
        migrations.AlterField(
            model_name='concept',
            name='note',
            field=models.TextField(blank=True, verbose_name='Note'),
        ),
        migrations.AlterField(
            model_name='term',
            name='case_sensitive',
            field=models.BooleanField(default=False, verbose_name='Match case'),
        ),
        migrations.AlterField(
            model_name='term',
            name='corpus_idf',
            field=models.FloatField(blank=True, null=True, verbose_name='Corpus IDF'),
        ),
        migrations.AlterField(
            model_name='term',
            name='example',
            field=models.TextField(blank=True, verbose_name='Example'),
        ),
        migrations.AlterField(
            model_name='term',
            name='extra',
            field=models.JSONField(blank=True, default=dict, verbose_name='Other fields'),
        ),
        migrations.AlterField(
            model_name='term',
            name='frequency',
            field=models.PositiveIntegerField(blank=True, null=True, verbose_name='Frequency'),
        ),
        migrations.AlterField(
            model_name='term',
            name='gender',
            field=models.CharField(blank=True, choices=[('masculine', 'Masculine'), ('feminine', 'Feminine'), ('neuter', 'Neuter'), ('other', 'Other')], max_length=10, verbose_name='Gender'),
        ),
        migrations.AlterField(
            model_name='term',
            name='general_idf',
            field=models.FloatField(blank=True, null=True, verbose_name='General IDF'),
        ),
        migrations.AlterField(
            model_name='term',
            name='language',
            field=models.CharField(blank=True, max_length=35, verbose_name='Language'),
        ),
        migrations.AlterField(
            model_name='term',
            name='lemma',
            field=models.TextField(blank=True, verbose_name='Lemma'),
        ),
        migrations.AlterField(
            model_name='term',
            name='note',
            field=models.TextField(blank=True, verbose_name='Usage note'),
        ),
        migrations.AlterField(
            model_name='term',
            name='origin',
            field=models.TextField(blank=True, verbose_name='Origin'),
        ),
        migrations.AlterField(
            model_name='term',
            name='pos',
            field=models.CharField(blank=True, choices=[('noun', 'Noun'), ('proper-noun', 'Proper noun'), ('verb', 'Verb'), ('adjective', 'Adjective'), ('adverb', 'Adverb'), ('other', 'Other')], max_length=12, verbose_name='Part of speech'),
        ),
        migrations.AlterField(
            model_name='term',
            name='status',
            field=models.CharField(blank=True, choices=[('preferred', 'Preferred'), ('admitted', 'Admitted'), ('deprecated', 'Deprecated'), ('forbidden', 'Forbidden')], max_length=10, verbose_name='Status'),
        ),
        migrations.AlterField(
            model_name='term',
            name='text',
            field=models.CharField(blank=True, max_length=500, verbose_name='Term'),
        ),
        migrations.AlterField(
            model_name='term',
            name='type',
            field=models.CharField(blank=True, choices=[('full-form', 'Full form'), ('acronym', 'Acronym'), ('abbreviation', 'Abbreviation'), ('short-form', 'Short form'), ('variant', 'Variant'), ('phrase', 'Phrase')], max_length=12, verbose_name='Term type'),
        ),
    ]
