"""The gate's routes."""

from django.urls import path

from approvals.views import metrics, review

urlpatterns = [
    path("review/", review.review, name="review"),
    path("review/<id:pk>/", review.review, name="card"),
    path("review/<id:pk>/decide/", review.decide, name="decide"),
    path("review/<id:pk>/preview/", review.preview, name="preview"),
    path("review/<id:pk>/settle/", review.settle, name="settle"),
    path("metrics/", metrics.metrics, name="metrics"),
]
