from django.urls import path

from termbank.glossaries import views

app_name = "glossaries"
urlpatterns = [
    path("upload/", views.upload, name="upload"),
    path("propose/", views.propose, name="propose"),
    path("<int:pk>/", views.detail, name="detail"),
    path("<int:pk>/import/", views.start, name="import"),
    path("<int:pk>/undo/", views.undo, name="undo"),
    path("<int:pk>/discard/", views.discard, name="discard"),
    path("<int:pk>/original/", views.original, name="original"),
]
