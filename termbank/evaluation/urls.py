from django.urls import path

from termbank.evaluation import views

app_name = "evaluation"
urlpatterns = [
    path("", views.compare, name="compare"),
    path("references/", views.upload, name="upload"),
    path("references/delete/", views.delete, name="delete"),
]
