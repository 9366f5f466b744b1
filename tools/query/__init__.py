"""The query model: what can be asked, apart from how it is said and how it is answered."""
