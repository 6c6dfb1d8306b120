from django.urls import path

from termbank.home import list_views, reference_views, views

app_name = "home"
urlpatterns = [
    path("", views.bank_list, name="list"),
    path("banks/new/", views.create, name="create"),
    path("banks/<bank:slug>/", views.overview, name="overview"),
    path("banks/<bank:slug>/settings/", views.edit, name="settings"),
    path("banks/<bank:slug>/settings/fields/", list_views.settings, name="lists"),
    path("banks/<bank:slug>/settings/fields/found/", list_views.found, name="lists-found"),
    path("banks/<bank:slug>/settings/fields/adopt/", list_views.adopt, name="lists-adopt"),
    path("banks/<bank:slug>/settings/fields/change/", list_views.field, name="lists-field"),
    path("banks/<bank:slug>/settings/fields/domain/", list_views.domain, name="lists-domain"),
    path("banks/<bank:slug>/settings/fields/<int:pk>/undo/", list_views.undo, name="lists-undo"),
    path("banks/<bank:slug>/settings/references/", reference_views.references, name="references"),
    path("banks/<bank:slug>/settings/delete/", views.delete, name="delete"),
]
