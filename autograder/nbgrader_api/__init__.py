"""Every use of nbgrader's internals. Import these modules late: nbgrader loads slowly."""
