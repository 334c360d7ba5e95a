-- A trading firm: bracketed names with spaces, text keys, a self-reference and rows between the tables.
PRAGMA foreign_keys=off;
DROP TABLE IF EXISTS [Customers];
CREATE TABLE [Customers]
(  [CustomerID] TEXT,
   [CompanyName] TEXT,
   PRIMARY KEY (`CustomerID`)
);
INSERT INTO Customers VALUES('BONAP', 'Bon app''; CREATE TABLE x(y)');
SELECT * FROM [Customers];
DROP TABLE IF EXISTS [Employees];
CREATE TABLE [Employees]
(  [EmployeeID] INTEGER PRIMARY KEY AUTOINCREMENT,
   [BirthDate] DATE,
   [Photo] BLOB,
   [ReportsTo] INTEGER,
   FOREIGN KEY ([ReportsTo]) REFERENCES [Employees] ([EmployeeID])
     ON DELETE NO ACTION ON UPDATE NO ACTION
);
INSERT INTO Employees VALUES(null, '1948-12-08', X'FFD8FFE0', NULL);
CREATE TABLE [Orders](
   [OrderID]INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
   [CustomerID]TEXT,
   [Freight]NUMERIC DEFAULT 0,
   FOREIGN KEY ([CustomerID]) REFERENCES [Customers] ([CustomerID])
);
CREATE TABLE [Order Details](
   [OrderID]INTEGER NOT NULL,
   [Line #]INTEGER NOT NULL,
   [UnitPrice]NUMERIC NOT NULL DEFAULT 0,
   [Quantity]INTEGER NOT NULL DEFAULT 1,
   [Discount]REAL NOT NULL DEFAULT 0,
    PRIMARY KEY ("OrderID","Line #"),
    CHECK ([Discount]>=(0) AND [Discount]<=(1)),
    CHECK ([Quantity]>(0)),
    CHECK ([UnitPrice]>=(0)),
    FOREIGN KEY ([OrderID]) REFERENCES [Orders] ([OrderID])
);
DROP VIEW IF EXISTS [Order Subtotals];
CREATE VIEW [Order Subtotals] AS
SELECT [Order Details].OrderID, Sum(([Order Details].UnitPrice*Quantity*(1-Discount)/100)*100) AS Subtotal
FROM [Order Details] GROUP BY [Order Details].OrderID;
