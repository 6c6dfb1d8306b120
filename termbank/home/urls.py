from django.urls import path

from termbank.home import list_views, reference_views, views

app_name = "home"
urlpatterns = [
    path("", views.bank_list, name="list"),
    path("banks/new/", views.create, name="create"),
    path("banks/<slug:slug>/", views.overview, name="overview"),
    path("banks/<slug:slug>/settings/", views.edit, name="settings"),
    path("banks/<slug:slug>/settings/fields/", list_views.settings, name="lists"),
    path("banks/<slug:slug>/settings/fields/found/", list_views.found, name="lists-found"),
    path("banks/<slug:slug>/settings/fields/adopt/", list_views.adopt, name="lists-adopt"),
    path("banks/<slug:slug>/settings/fields/change/", list_views.field, name="lists-field"),
    path("banks/<slug:slug>/settings/fields/domain/", list_views.domain, name="lists-domain"),
    path("banks/<slug:slug>/settings/fields/<int:pk>/undo/", list_views.undo, name="lists-undo"),
    path("banks/<slug:slug>/settings/references/", reference_views.references, name="references"),
    path("banks/<slug:slug>/settings/delete/", views.delete, name="delete"),
]
