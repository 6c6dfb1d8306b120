from django.urls import path

from termbank.home import views

app_name = "home"
urlpatterns = [
    path("", views.bank_list, name="list"),
    path("banks/new/", views.create, name="create"),
    path("banks/<slug:slug>/", views.overview, name="overview"),
    path("banks/<slug:slug>/settings/", views.edit, name="settings"),
    path("banks/<slug:slug>/settings/delete/", views.delete, name="delete"),
]
