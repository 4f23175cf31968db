create table ASKED (WHAT nvarchar(50));
