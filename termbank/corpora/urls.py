from django.urls import path

from termbank.corpora import glossary_views, views

app_name = "corpora"
urlpatterns = [
    path("", views.corpus_list, name="list"),
    path("upload/", views.upload, name="upload"),
    path("search/", views.search, name="search"),
    path("propose/", glossary_views.propose, name="propose"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/add/", views.upload, name="add"),
    path("<int:pk>/pairs/", views.pairing, name="pairing"),
    path("<int:pk>/align/", views.align, name="align"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("files/<int:pk>/", views.document, name="document"),
    path("files/<int:pk>/original/", views.original, name="original"),
    path("glossaries/<int:pk>/", glossary_views.detail, name="glossary"),
    path("glossaries/<int:pk>/import/", glossary_views.start, name="glossary-import"),
    path("glossaries/<int:pk>/undo/", glossary_views.undo, name="glossary-undo"),
    path("glossaries/<int:pk>/discard/", glossary_views.discard, name="glossary-discard"),
    path("glossaries/<int:pk>/original/", glossary_views.original, name="glossary-original"),
]
