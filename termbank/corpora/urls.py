from django.urls import path

from termbank.corpora import views

app_name = "corpora"
urlpatterns = [
    path("", views.corpus_list, name="list"),
    path("upload/", views.upload, name="upload"),
    path("search/", views.search, name="search"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/add/", views.upload, name="add"),
    path("<int:pk>/pairs/", views.pairing, name="pairing"),
    path("<int:pk>/align/", views.align, name="align"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("files/<int:pk>/", views.document, name="document"),
    path("files/<int:pk>/original/", views.original, name="original"),
    path("files/<int:pk>/remove/", views.remove, name="document-remove"),
]
