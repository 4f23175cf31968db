-- 示例数据。价格是虚构的。
CREATE TABLE dbo.CITY (CITY_ID int PRIMARY KEY, CITY_NAME nvarchar(20) NOT NULL, IS_OPEN bit NOT NULL);
INSERT INTO dbo.CITY VALUES (1, N'杭州', 1), (2, N'北京', 1), (3, N'成都', 1), (4, N'拉萨', 0);

CREATE TABLE dbo.TRIP_TYPE (TYPE_CODE varchar(10) PRIMARY KEY, TYPE_NAME nvarchar(10) NOT NULL, SORT_NO int);
INSERT INTO dbo.TRIP_TYPE VALUES ('STUDY', N'研学', 1), ('FAMILY', N'亲子', 2), ('TEAM', N'团建', 3);

-- TRIP_TYPE 为 NULL 的服务适合所有类型。
CREATE TABLE dbo.SERVICE (
  SER_ID int PRIMARY KEY,
  CITY_ID int NOT NULL,
  SER_NAME nvarchar(40) NOT NULL,
  PRICE int NOT NULL,
  UNIT nvarchar(4) NOT NULL,
  TRIP_TYPE varchar(10),
  MIN_PEOPLE int NOT NULL,
  NOTE nvarchar(60)
);
INSERT INTO dbo.SERVICE VALUES
  (101, 1, N'西湖游船', 55, N'人', NULL, 1, NULL),
  (102, 1, N'良渚古城遗址公园', 60, N'人', NULL, 1, N'需要预约'),
  (103, 1, N'龙井采茶与炒茶课', 120, N'人', 'STUDY', 10, N'户外'),
  (104, 1, N'丝绸博物馆织造课', 80, N'人', 'STUDY', 10, N'室内'),
  (105, 1, N'湖滨酒店标准间', 380, N'间', NULL, 1, NULL),
  (106, 1, N'33座旅游巴士', 1200, N'天', NULL, 10, NULL),
  (201, 2, N'故宫博物院', 60, N'人', NULL, 1, N'需要预约'),
  (202, 2, N'慕田峪长城与缆车', 180, N'人', NULL, 1, NULL),
  (203, 2, N'胡同兔儿爷彩绘', 90, N'人', 'FAMILY', 1, N'室内'),
  (204, 2, N'王府井酒店家庭房', 720, N'间', NULL, 1, NULL),
  (205, 2, N'7座商务车', 800, N'天', NULL, 1, NULL),
  (301, 3, N'大熊猫繁育研究基地', 55, N'人', NULL, 1, N'需要预约'),
  (302, 3, N'青城山定向徒步', 160, N'人', 'TEAM', 8, N'户外'),
  (303, 3, N'川菜厨艺比赛', 200, N'人', 'TEAM', 8, N'室内'),
  (304, 3, N'宽窄巷子酒店标准间', 420, N'间', NULL, 1, NULL),
  (305, 3, N'19座中巴', 900, N'天', NULL, 8, NULL);
