create table if not exists payments (id varchar(100) primary key, account varchar(100) not null, cents bigint not null);
