"""Submissions in from a learning management system (LMS), and grades and feedback back out."""
